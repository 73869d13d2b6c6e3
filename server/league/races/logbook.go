package races

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
)

// A line of the logbook is an entry of a race, with the rating change that it
// caused, if any. A change that a correction made has a line of its own, with no race.
type line struct {
	paddock.Entry
	race     int64
	at       time.Time
	index    int
	excluded bool
	change   domain.RatingChange
}

// linesOf returns a line for each entry that names a player or a creature.
func linesOf(race *paddock.Race, changes map[domain.ChangeID]domain.RatingChange) []line {
	lines := make([]line, 0, len(race.Entries))
	for i, e := range race.Entries {
		if run := race.Runs[i]; e != (paddock.Entry{}) {
			change := changes[domain.ChangeID{Player: e.Player, Sequence: run.Change}]
			lines = append(lines, line{Entry: e, race: race.Number, at: race.At, index: i, excluded: run.Excluded, change: change})
		}
	}
	return lines
}

// SaveRecounted stores late races that are now in their places, and adds a recount's changes to
// the histories of their pilots. Each change is a correction, or names one of the races. Writers must be stopped.
func SaveRecounted(ctx context.Context, tx *pg.Tx, placed map[string]*paddock.Race, changes []domain.RatingChange) {
	var gone, added []line
	for _, c := range changes {
		if c.Correction {
			added = append(added, line{Entry: paddock.Entry{Player: c.Player}, at: c.At, index: int(c.Sequence), change: c})
			continue
		}
		race := placed[c.Race]
		race.Runs[slices.IndexFunc(race.Entries, func(e paddock.Entry) bool { return e.Player == c.Player })].Change = c.Sequence
	}
	byID := slice.By(changes, domain.RatingChange.ID)
	for _, race := range placed {
		lines := linesOf(race, byID)
		gone, added = append(gone, lines...), append(added, lines...)
	}
	deleteLines(ctx, tx, gone)
	for page := range slices.Chunk(added, pg.RowsPerStatement) {
		addLines(ctx, tx, page)
	}
	Save(ctx, tx, slice.Map(slice.Values(placed), func(race *paddock.Race) paddock.Race { return *race }))
}

func addLines(ctx context.Context, tx *pg.Tx, lines []line) {
	if len(lines) == 0 {
		return
	}
	var p queries.AddLinesParams
	for i := range lines {
		l, c := &lines[i], &lines[i].change
		var license []byte
		if c.LicenseBefore != nil {
			license = c.LicenseBefore.Pack()
		}
		p.Players, p.Creatures, p.Races = append(p.Players, int64(l.Player)), append(p.Creatures, l.Creature), append(p.Races, l.race)
		p.Ats, p.Entries, p.Excluded = append(p.Ats, l.at), append(p.Entries, int32(l.index)), append(p.Excluded, l.excluded)
		p.Sequences, p.ChangedAts = append(p.Sequences, c.Sequence), append(p.ChangedAts, cmp.Or(c.At, l.at))
		p.Befores, p.Afters, p.LicensesBefore = append(p.Befores, c.Before), append(p.Afters, c.After), append(p.LicensesBefore, license)
		p.GradesBefore, p.GradesAfter = append(p.GradesBefore, int16(c.GradeBefore)), append(p.GradesAfter, int16(c.GradeAfter))
	}
	tx.Check(tx.AddLines(ctx, p))
}

func deleteLines(ctx context.Context, tx *pg.Tx, lines []line) {
	if len(lines) == 0 {
		return
	}
	tx.Check(tx.DeleteLines(ctx, queries.DeleteLinesParams{
		Players: slice.Map(lines, func(l line) int64 { return int64(l.Player) }),
		Ats:     slice.Map(lines, func(l line) time.Time { return l.at }),
		Races:   slice.Map(lines, func(l line) int64 { return l.race }),
	}))
}

// licensesAt returns the license that each pilot held at some moment, where a
// later change has replaced it. A pilot's are oldest first.
func licensesAt(ctx context.Context, from pg.Reader, moments []paddock.Moment) (map[domain.PlayerID][]paddock.PastLicense, error) {
	if len(moments) == 0 {
		return nil, nil
	}
	rows, err := from.LicensesAt(ctx, queries.LicensesAtParams{
		Players: slice.Map(moments, func(m paddock.Moment) int64 { return int64(m.Player) }),
		Ats:     slice.Map(moments, func(m paddock.Moment) time.Time { return m.At }),
	})
	past := map[domain.PlayerID][]paddock.PastLicense{}
	for _, row := range rows {
		id := domain.PlayerID(row.Player)
		license, err := racing.UnpackLicense(row.LicenseBefore)
		if err != nil {
			return nil, fmt.Errorf("decode a past license of player %v: %w", id, err)
		}
		past[id] = append(past[id], paddock.PastLicense{License: license, Until: row.ChangedAt})
	}
	return past, err
}

// RacedOnlyBots returns true for those of the players who have finished a race, and no rated one.
func (s *Service) RacedOnlyBots(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]bool, error) {
	found, err := s.db.RacedOnlyBots(ctx, pg.Int64s(ids))
	raced := make(map[domain.PlayerID]bool, len(found))
	for _, id := range found {
		raced[domain.PlayerID(id)] = true
	}
	return raced, err
}
