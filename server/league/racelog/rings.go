package racelog

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/ring"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/races"
)

// A search of at least keptSearchRaces is slow, and one more race changes little in it. So it serves again for searchLife,
// unless a correction is applied.
const (
	keptSearchRaces = 2000
	searchLife      = time.Minute
)

// A ringSearch is what was found in the latest races.
type ringSearch struct {
	rings []ring.Ring
	until time.Time
	// corrections counts those that had been applied when it began.
	corrections int64
}

// SuspectedRings returns the groups that seem to trade wins in the latest races,
// the likeliest first. Those that have been dismissed are among them.
func (s *Service) SuspectedRings(ctx context.Context) ([]ring.Ring, error) {
	var last ringSearch
	select {
	case last = <-s.lastSearch:
		defer func() { s.lastSearch <- last }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	applied, err := s.db.AppliedCorrections(ctx)
	if err != nil {
		return nil, err
	}
	if !s.db.Now().Before(last.until) || applied != last.corrections {
		if last, err = s.searchRings(ctx); err != nil {
			return nil, err
		}
		last.corrections = applied
	}

	rings := slices.Clone(last.rings)
	var pilots []int64
	for _, r := range rings {
		pilots = append(pilots, slice.Map(r.Members, func(m ring.Member) int64 { return m.Pilot })...)
	}
	rows, err := s.db.RingDismissals(ctx, pilots)
	dismissals := map[int64]ring.Dismissal{}
	for _, row := range rows {
		dismissals[row.Player] = ring.Dismissal{Races: int(row.Races), Rating: row.Rating}
	}
	for i, r := range rings {
		rings[i].Members = slice.Map(r.Members, func(m ring.Member) ring.Member { m.Dismissal = dismissals[m.Pilot]; return m })
	}
	return rings, err
}

func (s *Service) searchRings(ctx context.Context) (found ringSearch, _ error) {
	survey, err := s.surveyRaces(ctx)
	if err != nil {
		return found, err
	}
	ratings := map[int64]float64{}
	for ids := range slices.Chunk(survey.Pilots(), pg.RowsPerStatement) {
		pilots, err := races.Pilots(ctx, s.db.Reader, pg.PlayerIDs(ids))
		if err != nil {
			return found, err
		}
		for _, p := range pilots {
			if p.License.Races > 0 {
				ratings[int64(p.ID)] = p.License.Rating
			}
		}
	}
	if found.rings = survey.Rings(s.rules.Racing, ratings); survey.Races() >= keptSearchRaces {
		found.until = s.db.Now().Add(searchLife)
	}
	return found, nil
}

// DismissRing judges a suspected ring honest as it stands, unless it is dismissed already.
func (s *Service) DismissRing(ctx context.Context, r ring.Ring) error {
	if r.Dismissed() {
		return nil
	}
	return s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		members := r.Living()
		locked, err := players.Lock(ctx, tx, slice.Map(members, func(m ring.Member) domain.PlayerID { return domain.PlayerID(m.Pilot) }))
		for _, m := range members {
			if p, found := locked[domain.PlayerID(m.Pilot)]; found && !p.Deleted {
				tx.Check(tx.DismissRingMember(ctx, queries.DismissRingMemberParams{Player: m.Pilot, Races: int32(r.Races), Rating: m.Rating}))
				audit.Log(ctx, tx, staff.ActOn(p.ID, nil, staff.Facts{"raceCount": r.Races}))
			}
		}
		return err
	})
}

// surveyRaces reads the log from its end, as corrected. An unrated race neither trades points nor tests a rating, and only takes up room.
func (s *Service) surveyRaces(ctx context.Context) (*ring.Survey, error) {
	var survey ring.Survey
	var entries []ring.Entry
	for before := End; !survey.Full(); {
		rows, err := s.db.RaceLogBackward(ctx, queries.RaceLogBackwardParams{Before: before, MaxRows: racesPerPage})
		if err != nil || len(rows) == 0 {
			return &survey, err
		}
		for _, row := range rows {
			race, err := races.Decode(queries.Race{ID: row.ID, Packed: row.Packed, Revision: row.Revision})
			if err != nil {
				return nil, err
			}
			entries = entries[:0]
			if field := race.Field(); field.Rated {
				for _, r := range field.Runners {
					entries = append(entries, ring.Entry{Pilot: int64(r.Player), Result: r.Result})
				}
			}
			survey.Add(race.At, entries)
		}
		before = rows[len(rows)-1].Number
	}
	return &survey, nil
}
