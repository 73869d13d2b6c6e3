package races

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/feed"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/league/creatures"
)

// A call is one caller's work on a paddock.
type call struct {
	needs
	work func(*paddock.Paddock)
}

// Size implements [pg.Call].
func (c *call) Size() int { return max(len(c.players), len(c.races)) }

// inPaddock runs work on the locked rows that it needs, and stores what it changes.
func inPaddock[T any](ctx context.Context, s *Service, c *call, work func(*paddock.Paddock) (T, error)) (T, error) {
	var result, none T
	var refusal error
	c.work = func(p *paddock.Paddock) { result, refusal = work(p) }
	if err := s.calls.Do(ctx, c); err != nil {
		return none, err
	}
	return result, refusal
}

// run is the transaction of a group of calls.
func (s *Service) run(ctx context.Context, tx *pg.Tx, calls []*call) error {
	var all needs
	for _, c := range calls {
		all.merge(&c.needs)
	}
	m, err := s.load(ctx, tx, &all)
	if err != nil {
		return err
	}
	for _, c := range calls {
		c.work(&m.Paddock)
	}
	if err := m.lockRecords(ctx, tx); err != nil {
		return err
	}
	records, overtaken := m.TrackRecords(m.records)
	creatures.KeepOvertakenTimes(ctx, tx, overtaken)

	credits, calendar, w := m.Credits(), m.Rules.Season, &m.Writes
	m.saveRaces(ctx, tx)
	SaveLicenses(ctx, tx, calendar, slice.Values(w.Players), credits.Honors)
	m.saveCreatures(ctx, tx, credits)
	KeepLicenses(ctx, tx, calendar, w.Ended)
	MarkSeasons(ctx, tx, calendar, slice.Map(w.Changes, func(c domain.RatingChange) int { return calendar.At(c.At) }))
	m.cards.Score(ctx, tx, m.Tournaments, credits.Scores)
	finished := slice.Map(w.Finished, func(id string) paddock.Race { return w.Races[id] })
	tx.AddToFeed(feed.OfRaces(finished, w.Changes, records, m.Now)...)
	return nil
}

// lockRecords locks the tracks on which a record seems to be set, and reads theirs
// again, so that of two at the same moment the slower cannot follow the faster.
func (m *meeting) lockRecords(ctx context.Context, tx *pg.Tx) error {
	records, _ := m.TrackRecords(m.records)
	if len(records) == 0 {
		return nil
	}
	tracks := slice.Map(records, func(s racing.Statement) string { return paddock.TrackKey(*s.Track) })
	tx.Check(tx.LockTracks(ctx, tracks))
	latest, err := creatures.TrackRecords(ctx, tx.Reader, tracks)
	maps.Copy(m.records, latest)
	return err
}

// saveRaces numbers and stores the races that were opened or finished, with their lines in the logbook.
func (m *meeting) saveRaces(ctx context.Context, tx *pg.Tx) {
	ids := slices.Clone(m.Writes.Finished)
	for id, race := range m.Writes.Races {
		if race.Status == paddock.Open {
			ids = append(ids, id)
		}
	}
	changes := slice.By(m.Writes.Changes, domain.RatingChange.ID)
	var created, updated []paddock.Race
	gone, added := []line(nil), make([]line, 0, len(changes))
	for i, id := range ids {
		race := m.Writes.Races[id]
		race.Number = m.lastNumber + int64(i) + 1
		if was, stored := m.Loaded.Races[id]; stored {
			updated, gone = append(updated, race), append(gone, linesOf(&was, nil)...)
		} else {
			created = append(created, race)
		}
		added = append(added, linesOf(&race, changes)...)
	}
	create(ctx, tx, created)
	Save(ctx, tx, updated)
	deleteLines(ctx, tx, gone)
	addLines(ctx, tx, added)
}

func (m *meeting) saveCreatures(ctx context.Context, tx *pg.Tx, credits paddock.Credits) {
	faster := creatures.KeepTimes(ctx, tx, m.times, slice.Map(m.Writes.Entries, func(e paddock.RecordEntry) racing.Statement { return e.Says }))
	ridden := slice.Values(m.Writes.Creatures)
	var moved []string
	for i, c := range ridden {
		ridden[i] = c.Credited(credits)
		if ridden[i].Wins != c.Wins || c.Career.Class != m.Loaded.Creatures[c.ID].Career.Class {
			moved = append(moved, c.ID)
		}
	}
	creatures.SaveCareers(ctx, tx, ridden)
	creatures.AddRecordEntries(ctx, tx, m.Writes.Entries)
	tx.TouchCreatures(ctx, moved, faster...)
}
