package recount

import (
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Sheet is all that it takes to rate a finished race again.
type Sheet struct {
	Race     string
	At       time.Time
	Division racing.Division
	Paid     bool
	Voided   bool
	Entries  []Entry
}

// Entry is one line of a [Sheet].
type Entry struct {
	// Player is zero for a bot, and for a player who was deleted or excluded when the result arrived.
	Player domain.PlayerID
	// Creature is empty unless a player rode one.
	Creature string
	// Card is the mean of the creature's card stats, and nil if it has no genome.
	Card *float64
	// Result has no time, which no rating depends on.
	Result racing.Result
	Struck bool
}

// SheetOf returns the sheet of a finished race. Took says whether the player of
// an entry took part, which one who had been deleted by the finish did not.
func SheetOf(race domain.Race, creatures map[string]domain.Creature, took func(entry int) bool) (Sheet, error) {
	sheet := Sheet{Race: race.ID, At: race.FinishedAt, Division: race.Division, Paid: race.Terms.Paid, Entries: make([]Entry, len(race.Entries))}
	for i, e := range race.Entries {
		if e.Player == 0 || race.WasExcluded(i) || !took(i) {
			continue
		}
		sheet.Entries[i] = Entry{Player: e.Player, Creature: e.Creature}
		mount, err := creatures[e.Creature].Specimen()
		if err != nil {
			return sheet, err
		}
		if mount != nil {
			sheet.Entries[i].Card = new(mount.Card.Mean())
		}
	}
	sheet.Revise(race)
	return sheet, nil
}

// Revise gives the sheet the results of its race under the race's revision.
func (s *Sheet) Revise(race domain.Race) {
	s.Voided = race.Revision.Voided
	for i, result := range race.CorrectedResults() {
		result.TimeMs = nil
		s.Entries[i].Result, s.Entries[i].Struck = result, race.Revision.Strikes(i)
	}
}

// Field returns the entries that count.
func (s *Sheet) Field() []Entry {
	struck := func(e Entry) bool { return e.Struck }
	switch {
	case s.Voided:
		return nil
	case slices.ContainsFunc(s.Entries, struck):
		return slices.DeleteFunc(slices.Clone(s.Entries), struck)
	}
	return s.Entries
}

// Places returns each entry's place, and zero for one that does not count or did not finish.
func (s *Sheet) Places() []int {
	var results []racing.Result
	for _, e := range s.Field() {
		results = append(results, e.Result)
	}
	places := make([]int, len(results))
	for i, result := range results {
		if result.Status == racing.Finished {
			places[i] = racing.PlacingOf(results, i).Place
		}
	}
	return spread(s, places)
}

// Deltas returns the gains that [Recount.Run] gave for the sheet as a [domain.Revision] holds them.
func (s *Sheet) Deltas(gains []float64) []*float64 {
	deltas := make([]*float64, len(s.Field()))
	for i, e := range s.Field() {
		if gains != nil && e.Player != 0 {
			deltas[i] = &gains[i]
		}
	}
	return spread(s, deltas)
}

// spread turns a value for each entry that counts into one for each entry.
func spread[T any](s *Sheet, values []T) []T {
	all := make([]T, len(s.Entries))
	for i, e := range s.Entries {
		if !s.Voided && !e.Struck {
			all[i], values = values[0], values[1:]
		}
	}
	return all
}
