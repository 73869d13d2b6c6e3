package racing

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func equals(n int) []*Pilot { return slices.Repeat([]*Pilot{new(veteran(1500, C2))}, n) }

func sameLicenses(t rapid.TB, got, want []License) {
	t.Helper()
	if len(got) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the licenses are\n%+v, want\n%+v", got, want)
	}
}

func TestFiveEqualPilotsMoveByThePublishedAmounts(t *testing.T) {
	after := rules.Rate(T0, equals(5), finish(1, 2, 3, 4, 5))
	for i, want := range []float64{10.18, 5.09, 0, -5.09, -10.18} {
		near(t, "the move", after[i].Rating-1500, want, 0.005)
	}
}

func TestAWinIsWorthTheSameInAFieldOfAnySize(t *testing.T) {
	for _, size := range []int{2, 3, 200} {
		results := slices.Repeat(finish(2), size)
		results[0].Position = 1
		near(t, "the winner's gain", rules.Rate(T0, equals(size), results)[0].Rating-1500, 10.18, 0.005)
	}
}

func TestOnlyTheOrderOfPositionsMatters(t *testing.T) {
	sameLicenses(t, rules.Rate(T0, equals(4), finish(3, 9, 9, 40)), rules.Rate(T0, equals(4), finish(1, 2, 2, 3)))
}

func TestNonFinishersLoseToEveryFinisherAndDrawWithEachOther(t *testing.T) {
	results := finish(50, 0, 0)
	results[2].Status = Disqualified
	sameLicenses(t, rules.Rate(T0, equals(3), results), rules.Rate(T0, equals(3), finish(1, 2, 2)))
}

func TestABotTakesNoPartInAnyDuel(t *testing.T) {
	p := new(veteran(1500, C2))
	with := rules.Rate(T0, []*Pilot{nil, p, nil, p}, finish(1, 2, 3, 4))
	sameLicenses(t, []License{with[1], with[3]}, rules.Rate(T0, equals(2), finish(1, 2)))
}

func TestABotThatWinsDeniesAPilotTheWin(t *testing.T) {
	after := rules.Rate(DivisionI, append(equals(2), nil), finish(2, 3, 1))
	equal(t, "the win", after[0].Form[0].Won, false)
}

func TestARaceWithOnePlayerIsNotRated(t *testing.T) {
	equal(t, "the number of licenses", len(rules.Rate(T0, append(equals(1), nil, nil), finish(1, 2, 3))), 0)
}

func TestTheOrderOfEntriesMakesNoDifference(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var field []*Pilot
		var results []Result
		for _, p := range rapid.SliceOfN(pilots, 2, 8).Draw(t, "field") {
			field, results = append(field, &p), append(results, finish(rapid.Int32Range(0, 4).Draw(t, "position"))...)
		}
		want := rules.Rate(DivisionI, field, results)
		slices.Reverse(field)
		slices.Reverse(results)
		slices.Reverse(want)
		sameLicenses(t, rules.Rate(DivisionI, field, results), want)
	})
}

func TestRatingHasAFloorAndNoCeiling(t *testing.T) {
	equal(t, "the loser's rating", duel(T0, veteran(805, C1), veteran(805, C1), lost).Rating, 800)
	near(t, "the winner's rating", duel(T0, veteran(9000, C6), veteran(9000, C6), won).Rating, 9010.18, 0.005)
}

func TestValuesStayInBoundsThroughAnyRunOfUpsets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := novice()
		for range 60 {
			rival := veteran(rapid.Float64Range(800, 100_000).Draw(t, "rival"), C1)
			p = duel(DivisionI, p, rival, rapid.Int32Range(0, 3).Draw(t, "position"))
			if !(p.Rating >= 800 && !math.IsInf(p.Rating, 0) && p.Deviation > 0 && p.Deviation <= 350 && p.Volatility > 0 && p.Volatility <= 0.1) {
				t.Fatalf("the license is %+v", p.License)
			}
		}
	})
}

// A pilot of true skill 1800 meets rivals at their own rating, and scores what
// that skill is worth, except in the races that they throw. Throwing races
// raises volatility, which is how other systems have been farmed.
func TestLosingOnPurposeAndThenWinningGainsNothing(t *testing.T) {
	const skill = 1800
	honestly := func(p Pilot) Pilot {
		const rivals = 40
		beaten := int(rivals / (1 + math.Exp((p.Rating-skill)/173.7178)))
		field := append([]*Pilot{&p}, slices.Repeat([]*Pilot{new(veteran(p.Rating, C2))}, rivals)...)
		results := slices.Concat(finish(drew), slices.Repeat(finish(lost), beaten), slices.Repeat(finish(won), rivals-beaten))
		return rules.Pilot(rules.Rate(T0, field, results)[0], opening)
	}
	for _, thrown := range []int{1, 10, 60} {
		p := veteran(skill, C4)
		for range 5 {
			for range thrown {
				p = duel(T0, p, veteran(p.Rating, C2), lost)
			}
			equal(t, "the paid floor at the bottom", rules.PaidFloor(p) >= DivisionIII, true)
			for range 3 * thrown {
				p = honestly(p)
			}
		}
		if p.HighWater > skill {
			t.Errorf("throwing %d races at a time lifted high water to %v", thrown, p.HighWater)
		}
	}
}

func TestLossesUndoAsManyWinsAmongEquals(t *testing.T) {
	p := veteran(1800, C4)
	for range 20 {
		for _, position := range slices.Concat(slices.Repeat([]int32{lost}, 50), slices.Repeat([]int32{won}, 50)) {
			p = duel(T0, p, veteran(p.Rating, C2), position)
		}
	}
	// One race is worth ten points.
	near(t, "the rating after 20 cycles", p.Rating, 1800, 10)
}
