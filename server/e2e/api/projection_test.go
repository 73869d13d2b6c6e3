package api_test

import (
	"fmt"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// redisLoad counts the commands that have changed a sorted set, and the bytes that Redis's hashes hold about a creature.
func (g *gauge) redisLoad(creature string) (commands, listing int) {
	stats := g.redis.InfoMap(g.tb.Context(), "commandstats")
	for _, verb := range []string{"zadd", "zrem"} {
		var calls int
		_, err := fmt.Sscanf(stats.Item("Commandstats", "cmdstat_"+verb), "calls=%d", &calls)
		expect.NoError(g.tb, err)
		commands += calls
	}
	for _, hash := range []string{"rows", "standings"} {
		for _, key := range g.redis.Keys(g.tb.Context(), "*creatures*:"+hash).Val() {
			listing += len(g.redis.HGet(g.tb.Context(), key, creature).Val())
		}
	}
	return commands, listing
}

func TestProjectingARaceCostsTheSameHoweverManyTracksItsCreaturesHave(t *testing.T) {
	t.Parallel()
	first := apitest.Start(t, apitest.Rules(quickLeague), ownRedis(t))
	g := newGauge(t, first)
	db := first.SQL()
	first.Stop() // The gauge is left to project.
	c := castOn(t, g.Node, "Pilot Stalwart", "Pilot Rival")
	drain := func() {
		apitest.Eventually(t, "the outbox is empty", func() (empty bool) {
			expect.NoError(t, db.QueryRow(t.Context(), "SELECT count(*) = 0 FROM outbox").Scan(&empty))
			return empty
		})
	}

	// costAfter adds tracks, and returns what a win in a better time then costs.
	costAfter := func(tracks int) (cost struct{ rows, writes, listing int }) {
		track := c.records(stalwart, tracks, "track")[0]
		drain()
		before, _ := g.redisLoad(creatureOf(stalwart))
		rows := g.measure(func() {
			c.Record(c.duel("again on "+track, track, stalwart, rival, 50_000))
			drain()
		}).byStatement
		after, listing := g.redisLoad(creatureOf(stalwart))
		cost.rows, cost.writes, cost.listing = rows["CreatureResults"]+rows["BestTimes"], after-before, listing
		return cost
	}
	// Both counts of wins have two digits. The leeway is for the writes to the pilots' boards, which vary.
	const leeway = 20
	few, many := costAfter(20), costAfter(70)
	if many.rows == 0 || many.rows > few.rows || many.writes > few.writes+leeway || many.listing > few.listing {
		t.Errorf("a race costs %+v with 20 tracks, and %+v with 90", few, many)
	}
}
