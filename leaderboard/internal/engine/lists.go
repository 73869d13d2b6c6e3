package engine

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// maxListed is how many of its latest members a list keeps.
const maxListed = 100_000

// List changes the lists that the family with a [Config.Tag] keeps for its record, by their names.
// It adds the members that are true, under the number of a turn, and removes the others.
func (l Leagues) List(ctx context.Context, tag string, turn int64, changes map[string]map[string]bool) error {
	return l.run(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe := client.Pipeline()
		for name, members := range changes {
			key := newKeyspace(tag).list(name)
			for member, listed := range members {
				if listed {
					pipe.ZAdd(ctx, key, redis.Z{Member: member, Score: float64(turn)})
				} else {
					pipe.ZRem(ctx, key, member)
				}
			}
			pipe.ZRemRangeByRank(ctx, key, 0, -maxListed-1)
		}
		_, err := pipe.Exec(ctx)
		return err
	})
}

// Listed returns the members that some lists have gained after a turn, and the latest turn of all.
func (l Leagues) Listed(ctx context.Context, tag string, names []string, turn int64) (members map[string][]string, latest int64, err error) {
	members, latest = map[string][]string{}, turn
	err = l.run(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe, replies := client.Pipeline(), map[string]*redis.ZSliceCmd{}
		for _, name := range names {
			replies[name] = pipe.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{
				Key: newKeyspace(tag).list(name), ByScore: true, Start: "(" + strconv.FormatInt(turn, 10), Stop: "+inf",
			})
		}
		_, err := pipe.Exec(ctx)
		for name, reply := range replies {
			for _, z := range reply.Val() {
				member, _ := z.Member.(string)
				members[name], latest = append(members[name], member), max(latest, int64(z.Score))
			}
		}
		return err
	})
	return members, latest, err
}
