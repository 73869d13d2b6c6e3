package demo

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/pitboard/pitboard/domain"
)

func TestEveryQuestionHasDistinctOptions(t *testing.T) {
	prompts := map[string]bool{}
	for _, q := range newBank() {
		if distinct := slices.Compact(slices.Sorted(slices.Values(q.Options))); len(distinct) != len(q.Options) || len(distinct) < 3 || prompts[q.Id] {
			t.Errorf("%s: %s %q", q.Id, q.Prompt, q.Options)
		}
		prompts[q.Id] = true
	}
}

func TestNoWrongOptionIsNearTheRightYear(t *testing.T) {
	yearOf := func(option string) int {
		if i := slices.IndexFunc(cars, func(c car) bool { return c.name() == option }); i >= 0 {
			return cars[i].year
		}
		year, _ := strconv.Atoi(option)
		return year
	}
	for _, q := range newBank() {
		if q.Chapter != "History" {
			continue
		}
		for _, wrong := range q.Options[1:] {
			if year := yearOf(wrong); year < 1900 || year > 2024 || math.Abs(float64(year-yearOf(q.Options[0]))) < 5 {
				t.Errorf("%s %q", q.Prompt, q.Options)
			}
		}
	}
}

func TestPeopleHaveValidAndDistinctProfiles(t *testing.T) {
	taken := map[string]bool{}
	for n := range 3000 {
		p := newPerson(n)
		got, err := domain.ProfileChange{Pseudonym: &p.Pseudonym, Country: &p.Country, Club: &p.Club}.Apply(domain.Player{})
		if err != nil || taken[domain.FoldName(got.Pseudonym)] {
			t.Fatalf("%+v: %v", p, err)
		}
		taken[domain.FoldName(got.Pseudonym)] = true
	}
}

func TestALeadOf200PointsWinsThreeDuelsInFour(t *testing.T) {
	const duels = 20_000
	chance, field, wins := newChance(0), []mount{{strength: 1700}, {strength: 1500}}, 0.0
	for range duels {
		if results := runRace(chance, tracks[0], field); results[0].Position == 1 {
			wins++
		}
	}
	// 1/(1 + 10^(-200/400)) is 0.76, and retirements take a little off.
	if share := wins / duels; math.Abs(share-0.75) > 0.015 {
		t.Errorf("won %.3f of the duels", share)
	}
}
