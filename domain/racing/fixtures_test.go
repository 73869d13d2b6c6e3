package racing

import (
	"flag"
	"log"
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line still overrides it.
		log.Fatal(err)
	}
	m.Run()
}

var (
	// opening is when season 1 starts, and closing when it ends.
	opening = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
	closing = time.Date(2026, 3, 2, 0, 0, 0, 0, time.UTC)

	rules = func() Rules {
		r := DefaultRules()
		r.Season.FirstStartsAt = opening
		return r
	}()
)

// veteran returns a pilot who is settled at RD 60, with races enough for any
// grade, and who last raced at the opening.
func veteran(rating float64, grade Grade) Pilot {
	return rules.Pilot(License{
		Rating: rating, Deviation: 60, Volatility: 0.06, Races: 400,
		LastRaceAt: opening, HighWater: rating, Grade: grade, TopGrade: grade,
	}, opening)
}

func novice() Pilot { return rules.Pilot(License{}, opening) }

// finish returns results with the given positions, where 0 is a DNF.
func finish(positions ...int32) []Result {
	results := make([]Result, len(positions))
	for i, position := range positions {
		results[i] = Result{Status: Finished, Position: position}
		if position == 0 {
			results[i].Status = DidNotFinish
		}
	}
	return results
}

// duel returns p after a race against one rival, whose position is 2.
func duel(division Division, p, rival Pilot, position int32) Pilot {
	return rules.Pilot(rules.Rate(division, []*Pilot{&p, &rival}, finish(position, 2))[0], p.AsOf)
}

const won, drew, lost int32 = 1, 2, 3

// judged returns p after a draw with their equal, which leaves the rating as it is.
func judged(p Pilot) Pilot { return duel(T0, p, p, drew) }

// pilots draws any state that a license can be in.
var pilots = rapid.Custom(func(t *rapid.T) Pilot {
	p := veteran(rapid.Float64Range(800, 2600).Draw(t, "rating"), Grade(rapid.IntRange(1, 6).Draw(t, "grade")))
	p.HighWater += rapid.Float64Range(0, 600).Draw(t, "fall")
	p.Deviation = rapid.Float64Range(30, 350).Draw(t, "deviation")
	p.Races = rapid.IntRange(8, 400).Draw(t, "races")
	p.PromotedTo = rapid.SampledFrom([]Division{T0, T0, DivisionII, DivisionIII, DivisionIV, DivisionV}).Draw(t, "promoted")
	return p
})

func equal[T comparable](t rapid.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}
