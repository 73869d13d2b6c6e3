package boards_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

const raceAndRank = `mutation($races: [RecordRaceInput!]!) { recordRaces(races: $races) { races { entries { player { pilot { rating rank } } } } } }`

func TestARankInAMutationsReplyIncludesThatMutation(t *testing.T) {
	l := start(t, apitest.Rules(apitest.SettleAtOnce))
	p := l.Register("Ada", "Bea")
	// The race is answered by each node in turn, of which only one is the projector.
	nodes := []*apitest.Node{l.Node, l.Another()}
	for i := range 10 {
		began := time.Now()
		winner := nodes[i%2].Must(raceAndRank, vars{"races": apitest.Race(p[i%2], p[1-i%2])}).Get("recordRaces.races.0.entries.0.player.pilot")
		if winner.Get("rating").Float() <= 1500 {
			t.Fatalf("race %d did not swap the two pilots, so it tests nothing: %v", i, winner)
		}
		// After a second the reply waits no more, which a busy machine may come to.
		if rank := winner.Get("rank").String(); rank != "1" && time.Since(began) < time.Second {
			t.Fatalf("the reply to race %d gives its winner the rank %s", i, rank)
		}
	}
}

func TestAMutationsReplyDoesNotWaitForAProjectorThatHasStopped(t *testing.T) {
	l := start(t, apitest.Rules(apitest.SettleAtOnce))
	p := l.Register("Ada", "Bea")
	l.drain()
	defer l.holdProjector()()
	winner := l.Must(raceAndRank, vars{"races": apitest.Race(p...)}).Get("recordRaces.races.0.entries.0.player.pilot")
	equal(t, "the rank", winner.Get("rank").IsNull(), true)
}
