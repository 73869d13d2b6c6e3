package racing_test

import (
	"maps"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

func TestAnExcludedPlayerIsRatedAsABotAndTheRaceNeverShowsIt(t *testing.T) {
	t.Parallel()
	c := apitest.Start(t).Client
	cheat, a, b := newRider(c, "Cheat"), newRider(c, "Ada"), newRider(c, "Bea")
	twinA, twinB := newRider(c, "Ada's twin"), newRider(c, "Bea's twin")
	opened := lineup(nil, cheat, a, b)
	c.Must(openRace, vars{"input": opened})
	c.Must(setExcluded, vars{"id": cheat.player, "excluded": true})

	c.Must(finishRace, results(opened, 1, 2, 3))
	duel, withBot, duelWithBot := heat(nil, cheat, a), heat(nil, rider{creature: cheat.creature}, twinA, twinB), heat(nil, rider{creature: cheat.creature}, twinA)
	c.Record(duel, withBot, duelWithBot)
	c.Must(setExcluded, vars{"id": cheat.player, "excluded": false})
	c.Record(duel) // A repeat rates nothing, though the player is back.

	public := func(race vars) apitest.Value {
		return c.Anonymous().Must(`query($id: ID!) { race(id: $id) { division entries { player { __typename } position ratingDelta struck } } }`, vars{"id": race["id"]})
	}
	wantAsWithABot := func() {
		t.Helper()
		expect.Same(t, "the race", public(opened), public(withBot))
		expect.Same(t, "the duel", public(duel), public(duelWithBot))
		expect.Same(t, "Ada", standing(c, a), standing(c, twinA))
		expect.Same(t, "Bea", standing(c, b), standing(c, twinB))
		expectFields(t, standing(c, cheat), map[string]string{"account.pilot": "null", "creature.record.raceCount": "0"})
		c.WantRatingsToFollow()
	}
	wantAsWithABot()
	expectFields(t, c.Must(`query($race: ID!, $id: ID!) { raceAccounts(race: $race) { id } player(id: $id) { racedOnlyBots } }`, vars{"race": duel["id"], "id": cheat.player}),
		map[string]string{"raceAccounts.0.id": cheat.player, "player.racedOnlyBots": "false"})

	for _, race := range []vars{opened, withBot} {
		c.Correct(apitest.AmendRace, apitest.Correction("amend "+race["id"].(string), vars{"race": race["id"], "results": []vars{{"position": 2}, {"position": 3}, {"position": 1}}}))
	}
	wantAsWithABot()

	c.Record(heat(nil, cheat, a))
	expect.Same(t, "once the exclusion is lifted", honors(c, cheat), "1 races, 1 wins, 1 podiums")
}

func TestARaceOfAnOverturnedExclusionCountsOnceItIsRecordedAgain(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	c := n.Client
	wronged, a, twin, twinA := newRider(c, "Wronged"), newRider(c, "Ada"), newRider(c, "Twin"), newRider(c, "Ada's twin")
	c.Must(setExcluded, vars{"id": wronged.player, "excluded": true})
	n.Clock.Advance(time.Minute)
	during := heat(vars{"finishedAt": n.Clock.Now()}, wronged, a)
	c.Record(during, heat(nil, twin, twinA))
	n.Clock.Advance(time.Minute)
	c.Must(`mutation($id: ID!) { setExcluded(player: $id, excluded: false, overturn: true) { __typename } }`, vars{"id": wronged.player})
	c.Record(heat(nil, a, wronged), heat(nil, twinA, twin))

	c.Correct(apitest.VoidRaces, apitest.Correction("appeal", vars{"races": during["id"]}))
	again := maps.Clone(during)
	again["id"] = "again"
	c.Record(again)
	c.AwaitLate()
	expect.Same(t, "the wronged pilot", standing(c, wronged), standing(c, twin))
	expect.Same(t, "Ada", standing(c, a).Get("account"), standing(c, twinA).Get("account"))
	expect.Same(t, "honors", honors(c, wronged), honors(c, twin))
}
