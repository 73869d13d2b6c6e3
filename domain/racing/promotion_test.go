package racing

import (
	"reflect"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// streak races p in a division: W wins, L loses and D shares first place. Wins
// and losses are against rivals so strong that a win gains some 19 points and a
// loss costs 2.
func streak(p Pilot, division Division, form string) Pilot {
	for _, letter := range form {
		p = duel(division, p, veteran(p.Rating+400, C5), map[rune]int32{'W': won, 'D': drew, 'L': lost}[letter])
	}
	return p
}

func wins(n, of int) string { return strings.Repeat("L", of-n) + strings.Repeat("W", n) }

func TestTwelveWinsInTwentyWithTheGainForceAPromotion(t *testing.T) {
	for form, want := range map[string]Division{
		wins(12, 20):       DivisionII,
		wins(11, 20):       T0,
		wins(19, 19):       T0,
		wins(11, 19) + "D": DivisionII,
		// Twelve wins in all, but the first has left the window.
		"W" + wins(11, 20): T0,
	} {
		p := streak(veteran(1000, C1), DivisionI, form)
		equal(t, "the promotion after "+form, p.PromotedTo, want)
	}
}

func TestWinsWithoutTheGainForceNoPromotion(t *testing.T) {
	p := veteran(1300, C1)
	for range 20 {
		p = duel(DivisionI, p, veteran(900, C1), won)
	}
	equal(t, "the promotion", p.PromotedTo, T0)
}

func TestTheGainMustBeAbove150(t *testing.T) {
	for gain, want := range map[float64]Division{7.5: T0, 7.501: DivisionIV} {
		var l License
		for range 20 {
			l = rules.promote(l, Run{Division: DivisionIII, Won: true, Gain: gain})
		}
		equal(t, "the promotion", l.PromotedTo, want)
	}
}

func TestEachDivisionKeepsItsOwnTwentyRaces(t *testing.T) {
	p := streak(veteran(1000, C2), DivisionII, wins(12, 19))
	p = streak(streak(p, DivisionI, wins(0, 25)), T0, "WL")
	equal(t, "the promotion after 19 races in II", p.PromotedTo, T0)
	equal(t, "the promotion after 20", streak(p, DivisionII, "L").PromotedTo, DivisionIII)
}

func TestNobodyIsForcedOutOfT0OrV(t *testing.T) {
	for _, division := range []Division{T0, DivisionV} {
		equal(t, "the promotion", streak(veteran(1000, C1), division, wins(20, 20)).PromotedTo, T0)
	}
}

func TestALowerPromotionNeverReplacesAHigherOne(t *testing.T) {
	p := streak(veteran(1000, C3), DivisionIII, wins(20, 20))
	equal(t, "the promotion", streak(p, DivisionI, wins(20, 20)).PromotedTo, DivisionIV)
}

func TestAPromotionLiftsDivisionAndPaidFloorUntilTheSeasonEnds(t *testing.T) {
	p := streak(veteran(1000, C1), DivisionI, wins(12, 20))
	equal(t, "the grade", p.Grade, C1)
	equal(t, "the division", p.Division(), DivisionII)
	equal(t, "the paid floor", rules.PaidFloor(p), DivisionII)

	p = rules.Pilot(p.License, closing)
	equal(t, "next season's division", p.Division(), DivisionI)
	equal(t, "next season's paid floor", rules.PaidFloor(p), DivisionI)
}

func TestLastSeasonsRacesForceNoPromotion(t *testing.T) {
	p := streak(veteran(1000, C1), DivisionI, wins(19, 19))
	equal(t, "the promotion", streak(rules.Pilot(p.License, closing), DivisionI, "W").PromotedTo, T0)
}

func TestFormSurvivesPacking(t *testing.T) {
	runs := rapid.Custom(func(t *rapid.T) Run {
		return Run{Division(rapid.IntRange(1, 4).Draw(t, "division")), rapid.Bool().Draw(t, "won"), rapid.Float64().Draw(t, "gain")}
	})
	rapid.Check(t, func(t *rapid.T) {
		form := Form(rapid.SliceOfN(runs, 1, 80).Draw(t, "form"))
		packed := form.Pack()
		if got, err := UnpackForm(packed); err != nil || !reflect.DeepEqual(got, form) {
			t.Errorf("it unpacks as %v, %v", got, err)
		}
		if _, err := UnpackForm(packed[1:]); err == nil {
			t.Error("a form that is cut short unpacks")
		}
	})
}
