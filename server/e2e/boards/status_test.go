package boards_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestTheLeaguesStatusFollowsItsRacesAndItsClock(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t)
	status := n.Anonymous().Subscribe(`subscription { league { today seasonNumber raceCount racesToRank answersToRank signUpOpen providers { name } } }`, nil)
	const want = `{"answersToRank":100,"providers":[],"raceCount":0,"racesToRank":11,"seasonNumber":1,"signUpOpen":true,"today":"2026-01-06"}`
	if got := status.Next().Get("league").String(); got != want {
		t.Errorf("a new league is %s", got)
	}
	players := n.Register("Ada", "Ben")
	n.Record(apitest.Race(players...), apitest.Race(players...))
	if got := status.Next().Get("league.raceCount").Int(); got != 2 {
		t.Errorf("two races count as %d", got)
	}
	n.Clock.Advance(55 * apitest.Day)
	if got := status.Next().Get("league"); got.Get("today").String() != "2026-03-02" || got.Get("seasonNumber").Int() != 2 {
		t.Errorf("55 days later it is %v", got)
	}
}
