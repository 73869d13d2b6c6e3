package engine

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// maxListed is how many of its latest members a list keeps.
const maxListed = 100_000

// List brings the named lists that the family with a [Config.Tag] keeps for its database up to a turn.
// Each member comes with a turn of its own, and 0 removes it.
func (l Leagues) List(ctx context.Context, tag string, turn int64, lists map[string]map[string]int64) error {
	return l.run(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		keys, pipe := newKeyspace(tag), client.Pipeline()
		for name, members := range lists {
			for member, its := range members {
				pipe.ZAdd(ctx, keys.list(name), redis.Z{Member: member, Score: float64(its)})
			}
			pipe.ZRemRangeByScore(ctx, keys.list(name), "0", "0")
			pipe.ZRemRangeByRank(ctx, keys.list(name), 0, -maxListed-1)
		}
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
		return client.Set(ctx, keys.listed(), turn, 0).Err()
	})
}

// Listed returns the members that some lists have gained after a turn, and the turn that the lists are at.
func (l Leagues) Listed(ctx context.Context, tag string, names []string, turn int64) (members map[string][]string, latest int64, err error) {
	members, latest = map[string][]string{}, 0
	err = l.run(ctx, func(ctx context.Context, client redis.UniversalClient) error {
		pipe, replies := client.Pipeline(), map[string]*redis.ZSliceCmd{}
		at := pipe.MGet(ctx, newKeyspace(tag).listed())
		for _, name := range names {
			replies[name] = pipe.ZRangeArgsWithScores(ctx, redis.ZRangeArgs{
				Key: newKeyspace(tag).list(name), ByScore: true, Start: "(" + strconv.FormatInt(turn, 10), Stop: "+inf",
			})
		}
		_, err := pipe.Exec(ctx)
		latest = reply{at.Val()}.at(0).int64()
		for name, found := range replies {
			for _, z := range found.Val() {
				member, _ := z.Member.(string)
				members[name], latest = append(members[name], member), max(latest, int64(z.Score))
			}
		}
		return err
	})
	return members, latest, err
}
