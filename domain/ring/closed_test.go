package ring

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

func TestTheSearchForAClosedGroupSoonGivesUpInAnOpenLeague(t *testing.T) {
	const pilots, rivalsEach = 1000, 20
	var s Survey
	random := rand.New(rand.NewPCG(1, 1))
	for range pilots * rivalsEach / 2 {
		a := random.Int64N(pilots)
		b := (a + 1 + random.Int64N(pilots-1)) % pilots
		s.Add(time.Time{}, []Entry{{Pilot: 1 + a, Result: racing.Result{Position: 1}}, {Pilot: 1 + b, Result: racing.Result{Position: 2}}})
	}
	// Five such pilots have some 90 races against outsiders, of whom a group has room for only 45.
	q := &inquiry{careers: newCareers(&s), roaming: map[pilot]bool{}}
	if members := q.circleOf(0); members != nil || q.work > 25*rivalsEach {
		t.Errorf("found %v after reading %d tallies", members, q.work)
	}
}
