// Package recount works ratings out again from stored results, in memory. It is
// what corrects a league, proves that its licenses follow from its races, and
// tries other rules on them. It does no I/O.
package recount

import (
	"cmp"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Mount is the part of a creature that follows from its results.
type Mount struct {
	Career racing.Career
	// Of Record, only the wins, podiums and divisions are recounted.
	Record racing.Record
}

// Recount rates sheets one after another, as a paddock did when they arrived.
// It holds only the pilots and creatures that [Recount.Meet] has added.
type Recount struct {
	Licenses map[domain.PlayerID]*racing.License
	Mounts   map[string]*Mount
	// Tallies holds the mount advantage of each season.
	Tallies map[int]racing.Tally
	// Ended holds the licenses that a race in a later season has replaced.
	Ended map[domain.PlayerID][]racing.License
	// Races counts the sheets that have been run.
	Races int
}

// New returns the recount of a league without races.
func New() *Recount {
	return &Recount{
		Licenses: map[domain.PlayerID]*racing.License{}, Mounts: map[string]*Mount{},
		Tallies: map[int]racing.Tally{}, Ended: map[domain.PlayerID][]racing.License{},
	}
}

// License returns a pilot's license, which is the zero value for one whom the recount has not met.
func (r *Recount) License(id domain.PlayerID) racing.License {
	return *cmp.Or(r.Licenses[id], &racing.License{})
}

// Mount is [Recount.License] for a creature.
func (r *Recount) Mount(id string) Mount { return *cmp.Or(r.Mounts[id], &Mount{}) }

// Meet adds the pilots and creatures of some sheets that are new to the recount,
// and returns them. They have never raced, unless the caller then says otherwise.
func (r *Recount) Meet(sheets []Sheet) (pilots []domain.PlayerID, creatures []string) {
	for i := range sheets {
		for _, e := range sheets[i].Entries {
			if e.Player != 0 && r.Licenses[e.Player] == nil {
				r.Licenses[e.Player], pilots = new(racing.License), append(pilots, e.Player)
			}
			if e.Creature != "" && r.Mounts[e.Creature] == nil {
				r.Mounts[e.Creature], creatures = new(Mount), append(creatures, e.Creature)
			}
		}
	}
	return pilots, creatures
}

// Run rates a race whose entries the recount has met. It returns the change of
// each entry's rating, in the order of [Sheet.Field], or nil for a race that is not rated.
func (r *Recount) Run(rules *racing.Rules, sheet *Sheet) (gains []float64) {
	r.Races++
	field := sheet.Field()
	held := make([]*racing.License, len(field))
	asOf := make([]racing.Pilot, len(field))
	pilots := make([]*racing.Pilot, len(field))
	results := make([]racing.Result, len(field))
	var duelists []racing.Duelist
	for i, e := range field {
		if results[i] = e.Result; e.Player == 0 {
			continue
		}
		held[i] = r.Licenses[e.Player]
		asOf[i] = rules.Pilot(*held[i], sheet.At)
		pilots[i] = &asOf[i]
		if e.Card != nil {
			duelists = append(duelists, racing.Duelist{Settled: rules.Settled(asOf[i]), Rating: asOf[i].Rating, Card: *e.Card, Result: e.Result})
		}
	}
	r.count(rules.Season.At(sheet.At), rules.Tally(duelists))

	licenses := rules.Rate(sheet.Division, pilots, results)
	if licenses != nil {
		gains = make([]float64, len(field))
	}
	for i, e := range field {
		if licenses != nil && e.Player != 0 {
			if old := *held[i]; old.Races > 0 && rules.Season.At(old.LastRaceAt) < asOf[i].Season {
				old.Form = nil
				r.Ended[e.Player] = append(r.Ended[e.Player], old)
			}
			*held[i], gains[i] = licenses[i], licenses[i].Rating-asOf[i].Rating
		}
		if e.Creature != "" {
			m, placing := r.Mounts[e.Creature], racing.PlacingOf(results, i)
			m.Career = rules.Advance(m.Career, racing.Ride{
				Division: sheet.Division, Paid: sheet.Paid, Rated: licenses != nil, Status: e.Result.Status, Placing: placing,
			})
			m.Record = rules.Count(m.Record, sheet.Division, placing)
		}
	}
	return gains
}

func (r *Recount) count(season int, tally racing.Tally) {
	if tally.Duels > 0 {
		sum := r.Tallies[season]
		r.Tallies[season] = racing.Tally{Duels: sum.Duels + tally.Duels, Wins: sum.Wins + tally.Wins}
	}
}
