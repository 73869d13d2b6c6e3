package racing

import (
	"encoding/json"
	"os"
	"testing"
	"time"
)

// exampleRace holds a race, and what an independent model of the rules made of it.
type exampleRace struct {
	FinishedAt time.Time
	Division   Division
	Entries    []struct {
		Pilot                                    string
		Position                                 int32
		Rating, Deviation, Volatility, HighWater float64
		Grade                                    Grade
		Class                                    string
		PromotedTo                               Division
	}
}

func examples(t *testing.T) (all struct{ License, Classes []exampleRace }) {
	t.Helper()
	data, err := os.ReadFile("../testdata/worked-examples.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &all); err != nil || len(all.License) == 0 || len(all.Classes) == 0 {
		t.Fatalf("no examples were read: %v", err)
	}
	return all
}

// exampleLeague runs free races that state no division, each pilot on one creature.
type exampleLeague map[string]struct {
	license License
	career  Career
}

// run applies a race and checks what both sets of examples give.
func (l exampleLeague) run(t *testing.T, race exampleRace) Division {
	t.Helper()
	var field []Entrant
	var starters []*Pilot
	var positions []int32
	for _, e := range race.Entries {
		p := rules.Pilot(l[e.Pilot].license, race.FinishedAt)
		field = append(field, Entrant{Pilot: p, Career: l[e.Pilot].career})
		starters, positions = append(starters, &p), append(positions, e.Position)
	}
	division, _ := rules.Admit(Terms{}, field)
	results := finish(positions...)
	for i, license := range rules.Rate(division, starters, results) {
		want := race.Entries[i]
		state := l[want.Pilot]
		state.license = license
		state.career = rules.Advance(state.career, Ride{Division: division, Rated: true, Status: results[i].Status, Placing: PlacingOf(results, i)})
		l[want.Pilot] = state

		near(t, want.Pilot+"'s rating", license.Rating, want.Rating, 1e-6)
		near(t, want.Pilot+"'s deviation", license.Deviation, want.Deviation, 1e-6)
		equal(t, want.Pilot+"'s grade", license.Grade, want.Grade)
	}
	return division
}

func TestLicenseExamples(t *testing.T) {
	league := exampleLeague{}
	for i, race := range examples(t).License {
		league.run(t, race)
		for _, want := range race.Entries {
			got := league[want.Pilot].license
			near(t, want.Pilot+"'s volatility", got.Volatility, want.Volatility, 1e-6)
			near(t, want.Pilot+"'s high water", got.HighWater, want.HighWater, 1e-6)
		}
		if t.Failed() {
			t.Fatalf("after race %d", i)
		}
	}
}

func TestClassExamples(t *testing.T) {
	league := exampleLeague{}
	for i, race := range examples(t).Classes {
		equal(t, "the division", league.run(t, race), race.Division)
		for _, want := range race.Entries {
			got := league[want.Pilot]
			equal(t, want.Pilot+"'s class", got.career.Class.String(), want.Class)
			equal(t, want.Pilot+"'s promotion", got.license.PromotedTo, want.PromotedTo)
		}
		if t.Failed() {
			t.Fatalf("after race %d", i)
		}
	}
}
