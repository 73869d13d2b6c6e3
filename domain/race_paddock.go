package domain

import (
	"cmp"
	"crypto/ed25519"
	"maps"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// Paddock runs races in memory, among players and creatures that were loaded
// for it, and gathers what must then be stored. Each call takes effect whole or
// not at all, so many callers can share one transaction, and refusing one of
// them leaves the others' races in place.
type Paddock struct {
	Rules racing.Rules
	// Key signs Race Record entries.
	Key ed25519.PrivateKey
	Now time.Time

	// Loaded is what the database held, and is never changed.
	Loaded Roster
	// Past holds the licenses that [Paddock.LateEntries] asked for, oldest first.
	Past map[PlayerID][]PastLicense
	// Tournaments holds those that the races name.
	Tournaments map[string]Tournament
	Writes      Writes
}

// Roster is a set of players, creatures and races, by id.
type Roster struct {
	Players   map[PlayerID]Player
	Creatures map[string]Creature
	Races     map[string]Race
}

// Writes is what races have changed.
type Writes struct {
	Roster
	// Finished holds the ids of the races that were finished, in that order.
	Finished []string
	Changes  []RatingChange
	// Ended holds the licenses that a race in a later season has replaced.
	Ended   []SeasonLicense
	Entries []RecordEntry
	// Tallies counts the duels that measure the mount advantage, by season.
	Tallies map[int]racing.Tally
}

// RecordEntry is an entry of a creature's Race Record, with what it says.
type RecordEntry struct {
	racing.SignedEntry
	Says racing.Statement
}

// RecordCorrection is an entry of a creature's chain of corrections, with what it says.
type RecordCorrection struct {
	racing.SignedEntry
	Says racing.Correction
}

// Record opens and finishes races, in order.
func (p *Paddock) Record(reports []Report) ([]Race, error) {
	return atomically(p, func(d *draft) ([]Race, error) {
		races := make([]Race, len(reports))
		for i, report := range reports {
			var err error
			if races[i], err = d.record(report); err != nil {
				return nil, Under(err, "races[%d]", i)
			}
		}
		return races, nil
	})
}

// Open judges a lineup at the gates, and fixes it.
func (p *Paddock) Open(lineup Lineup) (Race, error) {
	return atomically(p, func(d *draft) (Race, error) { return d.open(lineup, p.Now) })
}

// Finish rates an open race.
func (p *Paddock) Finish(id string, outcome Outcome) (Race, error) {
	return atomically(p, func(d *draft) (Race, error) {
		race, found := d.race(id)
		if !found {
			return Race{}, NoSuchRace("id", id)
		}
		if err := outcome.check("results", len(race.Entries)); err != nil {
			return Race{}, err
		}
		finished, err := d.finish(race, outcome)
		return finished, cmp.Or(err, d.checkWindow("finishedAt", finished))
	})
}

// Cancel drops an open race.
func (p *Paddock) Cancel(id string) (Race, error) {
	return atomically(p, func(d *draft) (Race, error) {
		race, found := d.race(id)
		switch {
		case !found:
			return Race{}, NoSuchRace("race", id)
		case race.Status == RaceFinished:
			return Race{}, Errorf(CodeConflict, "race", "race %q is finished and rated, so it can no longer be cancelled", id)
		case race.Status == RaceOpen:
			race.Status = RaceCancelled
			put(&d.pending.Races, id, race)
		}
		return race, nil
	})
}

// A draft is a paddock as one call sees it. What the call changes is pending,
// and joins the paddock's Writes only if the whole call succeeds.
type draft struct {
	*Paddock
	pending Writes
}

func atomically[T any](p *Paddock, call func(*draft) (T, error)) (T, error) {
	d := &draft{Paddock: p}
	result, err := call(d)
	if err == nil {
		p.Writes.add(d.pending)
	}
	return result, err
}

func (w *Writes) add(more Writes) {
	merge(&w.Players, more.Players)
	merge(&w.Creatures, more.Creatures)
	merge(&w.Races, more.Races)
	w.Finished = append(w.Finished, more.Finished...)
	w.Changes = append(w.Changes, more.Changes...)
	w.Ended = append(w.Ended, more.Ended...)
	w.Entries = append(w.Entries, more.Entries...)
	for season, tally := range more.Tallies {
		w.count(season, tally)
	}
}

func (w *Writes) count(season int, tally racing.Tally) {
	if tally.Duels > 0 {
		sum := w.Tallies[season]
		put(&w.Tallies, season, racing.Tally{Duels: sum.Duels + tally.Duels, Wins: sum.Wins + tally.Wins})
	}
}

func (d *draft) player(id PlayerID) (Player, bool) {
	return lookUp(id, d.pending.Players, d.Writes.Players, d.Loaded.Players)
}

func (d *draft) creature(id string) (Creature, bool) {
	return lookUp(id, d.pending.Creatures, d.Writes.Creatures, d.Loaded.Creatures)
}

func (d *draft) race(id string) (Race, bool) {
	return lookUp(id, d.pending.Races, d.Writes.Races, d.Loaded.Races)
}

// lookUp returns the value from the first layer that has the key.
func lookUp[K comparable, V any](key K, layers ...map[K]V) (value V, found bool) {
	for _, layer := range layers {
		if value, found = layer[key]; found {
			break
		}
	}
	return value, found
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func merge[K comparable, V any](into *map[K]V, from map[K]V) {
	if *into == nil {
		*into = from
		return
	}
	maps.Copy(*into, from)
}
