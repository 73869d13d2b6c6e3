package racing

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// fields draws 2 to 9 entries, of which some are bots.
var fields = rapid.SliceOfN(rapid.OneOf(rapid.Just[*Pilot](nil), rapid.Ptr(pilots, false), rapid.Ptr(pilots, false)), 2, 9)

func TestWithoutLuckADuelsChanceIsGlickmansExpectedOutcome(t *testing.T) {
	// The example is from "The Glicko system": 1400 at RD 80 against 1500 at RD 150.
	r, weaker, stronger := rules, veteran(1400, C2), veteran(1500, C2)
	r.License.LuckDeviation, weaker.Deviation, stronger.Deviation = 0, 80, 150
	near(t, "the chance", r.WinChances([]*Pilot{&weaker, &stronger})[0], 0.376, 0.0005)
}

func TestEqualPilotsHaveEqualChancesAndABotHasNone(t *testing.T) {
	p := veteran(1600, C3)
	for i, chance := range rules.WinChances([]*Pilot{&p, &p, nil, &p, &p}) {
		near(t, "a chance", chance, []float64{0.25, 0.25, 0, 0.25, 0.25}[i], 1e-12)
	}
}

func TestChancesAddUpTo1AndRiseWithTheRating(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, field := pilots.Draw(t, "pilot"), fields.Draw(t, "rivals")
		field = append(field, &p)
		before, total := rules.WinChances(field), 0.0
		for _, chance := range before {
			total += chance
		}
		near(t, "the sum", total, 1, 1e-9)

		p.Rating += 50
		if last, after := len(field)-1, rules.WinChances(field); after[last] < before[last] {
			t.Errorf("50 points more take the chance from %v to %v", before[last], after[last])
		}
	})
}

func TestEachPlacePaysExactlyWhatWasPreviewed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := pilots.Draw(t, "pilot")
		field := append([]*Pilot{&p}, fields.Draw(t, "rivals")...)
		var others []int
		for i := range field[1:] {
			others = append(others, i+1)
		}
		rating := func(i int) float64 { return cmp.Or(field[i], &Pilot{}).Rating }
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(rating(b), rating(a)) })

		deltas := rules.DeltaByPlace(field, 0)
		equal(t, "the number of places", len(deltas), len(field))
		for ahead, delta := range deltas {
			positions := make([]int32, len(field))
			for k, entry := range slices.Insert(slices.Clone(others), ahead, 0) {
				positions[entry] = int32(k + 1)
			}
			var paid float64
			if licenses := rules.Rate(T0, field, finish(positions...)); licenses != nil {
				paid = licenses[0].Rating - p.Rating
			}
			equal(t, "the move", delta, paid)
		}
	})
}

func TestNextGradeSaysWhatIsLacking(t *testing.T) {
	young, unsettled, placing := veteran(1720, C3), veteran(1900, C4), novice()
	young.Races, unsettled.Deviation, placing.Races = 100, 121, 3
	for name, c := range map[string]struct {
		pilot Pilot
		want  NextGrade
	}{
		"placement": {placing, NextGrade{Grade: C1, Races: 5}},
		"points":    {veteran(1660, C4), NextGrade{Grade: C5, Points: 190}},
		"races":     {young, NextGrade{Grade: C4, Races: 50}},
		"certainty": {unsettled, NextGrade{Grade: C5, NeedsSettling: true}},
		"nothing":   {veteran(2100, C6), NextGrade{}},
	} {
		next, found := rules.NextGrade(c.pilot)
		equal(t, name, next, c.want)
		equal(t, name+" is found", found, c.want.Grade != NoGrade)
	}
}
