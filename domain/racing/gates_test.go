package racing

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func on(class Class, p Pilot) Entrant { return Entrant{Pilot: p, Career: Career{Class: class}} }

func with(e Entrant, change func(*Entrant)) Entrant {
	change(&e)
	return e
}

func reasons(refusals []Refusal) (list []Reason) {
	for _, refusal := range refusals {
		list = append(list, refusal.Reason)
	}
	return list
}

func TestActiveDivisionIsTheLowerOfLicenseAndClass(t *testing.T) {
	for grade, opens := range []Division{T0, DivisionI, DivisionII, DivisionIII, DivisionIV, DivisionV, DivisionV} {
		for class, reaches := range []Division{T0, DivisionI, DivisionII, DivisionIII, DivisionIV, DivisionV} {
			equal(t, "the active division", rules.ActiveDivision(veteran(1500, Grade(grade)), Class(class), false), min(opens, reaches))
		}
	}
}

func TestPaidFloorFollowsEffectiveRatingAndRacesWithoutTheAllowance(t *testing.T) {
	fallen := veteran(1900, C2)
	fallen.Rating = 1400
	equal(t, "the floor after a fall from 1900 to 1400", rules.PaidFloor(fallen), DivisionIV)
	fallen.Races = 149
	equal(t, "the floor with too few races for C4", rules.PaidFloor(fallen), DivisionIII)
	equal(t, "the floor of a C4 at 1660", rules.PaidFloor(veteran(1660, C4)), DivisionIII)
	equal(t, "the floor at 800", rules.PaidFloor(veteran(800, C1)), DivisionI)
}

func TestGates(t *testing.T) {
	c2 := on(ClassII, veteran(1450, C2))
	fallen := with(on(ClassV, veteran(1900, C2)), func(e *Entrant) { e.Pilot.Rating, e.Pilot.TopGrade = 1400, C5 })
	deviation := func(rd float64) Entrant { return with(c2, func(e *Entrant) { e.Pilot.Deviation = rd }) }
	racedIn := func(d Division) Entrant { return with(c2, func(e *Entrant) { e.Career.TopDivision = d }) }
	excluded := with(c2, func(e *Entrant) { e.Excluded = true })
	paid, beginners := Terms{Paid: true}, Terms{BeginnersOnly: true}

	for _, c := range []struct {
		rule    string
		terms   Terms
		entrant Entrant
		want    []Reason
		advice  string
	}{
		{"own division", Terms{Division: new(DivisionII), Paid: true}, c2, nil, ""},
		{"a lower division", Terms{Division: new(DivisionI)}, c2, []Reason{WrongDivision}, "enter a race in II"},
		{"a higher division", Terms{Division: new(DivisionIII)}, c2, []Reason{WrongDivision}, "enter a race in II"},
		{"T0 is open to all", Terms{Division: new(T0)}, fallen, nil, ""},
		{"T0 is never paid", Terms{Division: new(T0), Paid: true}, c2, []Reason{WrongDivision}, "enter a race in II"},
		{"a novice on class V", paid, on(ClassV, novice()), []Reason{PlacementIncomplete}, "8 more free races"},
		{"deviation 120", paid, deviation(120), nil, ""},
		{"deviation above 120", paid, deviation(120.2), []Reason{RecalibrationRequired}, "has 121, so run free races"},
		{"a free race at any deviation", Terms{Division: new(DivisionII)}, deviation(350), nil, ""},
		{"no class", paid, on(NoClass, veteran(1900, C5)), []Reason{NotHomologated}, "3 more free races"},
		{"one finish short of a class", paid, Entrant{Pilot: c2.Pilot, Career: Career{Finishes: 2}}, []Reason{NotHomologated}, "1 more free race on"},
		{"a C5 on class I", paid, on(ClassI, veteran(1900, C5)), []Reason{BelowPaidFloor}, "class V"},
		{"a C5 on class I, free", Terms{Division: new(DivisionI)}, on(ClassI, veteran(1900, C5)), nil, ""},
		{"a fallen pilot at the floor", Terms{Division: new(DivisionIV), Paid: true}, fallen, nil, ""},
		{"a fallen pilot below it", Terms{Division: new(DivisionII), Paid: true}, fallen, []Reason{WrongDivision}, "paid floor lifts it; enter a race in IV"},
		{"a fallen pilot, free", Terms{Division: new(DivisionII)}, fallen, nil, ""},
		{"a C2 who has raced in II among beginners", beginners, racedIn(DivisionII), nil, ""},
		{"a creature that has raced in III", beginners, racedIn(DivisionIII), []Reason{BeginnersOnly}, "ride another"},
		{"a former C5 among beginners", beginners, fallen, []Reason{BeginnersOnly}, "has earned C5"},
		{"excluded", paid, excluded, []Reason{Excluded}, "enter a free race"},
		{"excluded, free", Terms{}, excluded, nil, ""},
		{
			"every reason that applies",
			Terms{Division: new(DivisionI), Paid: true, BeginnersOnly: true},
			with(fallen, func(e *Entrant) { e.Career.Class, e.Pilot.Deviation, e.Excluded = ClassII, 200, true }),
			[]Reason{WrongDivision, RecalibrationRequired, BelowPaidFloor, BeginnersOnly, Excluded}, "",
		},
	} {
		t.Run(c.rule, func(t *testing.T) {
			_, refusals := rules.Check(c.terms, c.entrant)
			if !slices.Equal(reasons(refusals), c.want) {
				t.Fatalf("the refusals are %v, want %v", refusals, c.want)
			}
			if c.advice != "" && !strings.Contains(refusals[0].Message, c.advice) {
				t.Errorf("%q does not say %q", refusals[0].Message, c.advice)
			}
		})
	}
}

func TestARaceWithoutADivisionRunsInTheLowestAndTakesAnyFieldIfFree(t *testing.T) {
	field := []Entrant{on(ClassV, veteran(1750, C4)), on(ClassII, veteran(1450, C2))}
	division, refusals := rules.Admit(Terms{}, field)
	equal(t, "the division", division, DivisionII)
	equal(t, "the number of refusals", len(slices.Concat(refusals...)), 0)

	division, refusals = rules.Admit(Terms{Paid: true}, field)
	equal(t, "the paid race's division", division, DivisionII)
	if !slices.Equal(reasons(refusals[0]), []Reason{WrongDivision}) || refusals[1] != nil {
		t.Errorf("the paid race refuses %v, want the C4 alone", refusals)
	}
}

func TestSomePaidRaceIsAlwaysOpenToASettledPilot(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := pilots.Draw(t, "pilot")
		open := 0
		for d := T0; d <= DivisionV; d++ {
			if _, refusals := rules.Check(Terms{Division: &d, Paid: true}, on(ClassV, p)); refusals == nil {
				open++
			}
		}
		equal(t, "exactly one division being open", open == 1, p.Deviation <= 120)
		equal(t, "PaidEntryOpen", rules.PaidEntryOpen(p, false), p.Deviation <= 120)
		equal(t, "PaidEntryOpen when excluded", rules.PaidEntryOpen(p, true), false)
	})
}

func TestNoCreatureOpensAPaidRaceBelowTheFloor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := pilots.Draw(t, "pilot")
		for class := NoClass; class <= ClassV; class++ {
			for d := range rules.PaidFloor(p) {
				if _, refusals := rules.Check(Terms{Division: &d, Paid: true}, on(class, p)); refusals == nil {
					t.Errorf("class %q gets into a paid race in %v", class, d)
				}
			}
		}
	})
}
