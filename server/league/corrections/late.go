package corrections

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
)

// lateEntries bounds the late results that one recount places, since their lines are written in the swap.
const lateEntries = 50_000

// placeLate puts the late races that wait in their places, with one recount. It does nothing while another holds the race log.
func (s *Service) placeLate(ctx context.Context) error {
	if waiting, err := s.db.CountLateRaces(ctx, 1); waiting == 0 {
		return err
	}
	return s.hold(ctx, func(ctx context.Context, tx *pg.Tx) error {
		late, err := racelog.Late(ctx, tx.Reader, lateEntries)
		if err != nil || len(late) == 0 {
			return err
		}
		if err := cmp.Or(racelog.Approach(ctx, s.db, tx, racelog.PositionOf(&late[0])), extendStrikes(ctx, tx, late)); err != nil {
			return err
		}
		changed, err := revise(ctx, tx.Reader, late, 0)
		if err != nil {
			return err
		}
		const leastMove = 0 // Late results may come all day, and small moves that a history left out would add up.
		r, err := s.newRaceRepair(ctx, tx.Reader, changed, leastMove)
		if err != nil {
			return err
		}
		for id, race := range changed.races {
			race.Late, r.placed[id] = false, race
		}
		tx.Check(tx.MarkLatePayouts(ctx, changed.paidRaces))
		if _, err := s.apply(ctx, tx, r); err != nil || !r.mayRestoreHighlights() {
			return err
		}
		return tx.ReturnHighlights(ctx)
	})
}

// mayRestoreHighlights reports whether the repair has raised a grade, or has struck a time that may have disproved a record.
func (r *raceRepair) mayRestoreHighlights() bool {
	for _, p := range r.licenses.pilots {
		if p.license != nil && (p.license.Grade > p.stored.Grade || p.license.TopGrade > p.stored.TopGrade) {
			return true
		}
	}
	return len(r.records) > 0
}

// strikesOf returns the strikes that would have reached some late races, had they arrived in time.
func strikesOf(ctx context.Context, from pg.Reader, late []paddock.Race) ([]queries.StrikesOfLateRow, error) {
	var p queries.StrikesOfLateParams
	for i := range late {
		for j, entry := range late[i].Entries {
			p.Races, p.Ats = append(p.Races, late[i].ID), append(p.Ats, late[i].At)
			p.Entries, p.Players = append(p.Entries, int32(j)), append(p.Players, int64(entry.Player))
		}
	}
	return from.StrikesOfLate(ctx, p)
}

// extendStrikes adds late races to their strikes.
func extendStrikes(ctx context.Context, tx *pg.Tx, late []paddock.Race) error {
	strikes, err := strikesOf(ctx, tx.Reader, late)
	if len(strikes) == 0 {
		return err
	}
	var p queries.ExtendStrikesParams
	for _, s := range strikes {
		p.Strikes, p.Races, p.Entries = append(p.Strikes, s.Number), append(p.Races, s.Race), append(p.Entries, s.Entry)
	}
	return tx.ExtendStrikes(ctx, p)
}

// Foreseen returns late races with the strikes that they will have once they are in their places.
func (s *Service) Foreseen(ctx context.Context, ids []string) (map[string]paddock.Race, error) {
	late, err := races.ByID(ctx, s.db.Reader, ids)
	if err != nil {
		return nil, err
	}
	strikes, err := strikesOf(ctx, s.db.Reader, slice.Values(late))
	for _, strike := range strikes {
		if race := late[strike.Race]; strike.Status == string(recount.CorrectionApplied) {
			race.Revision = recount.StrikePlayer.Revise(race.Revision, int(strike.Entry), nil)
			late[race.ID] = race
		}
	}
	return late, err
}
