package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/ring"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// SuspectedRings returns the groups that seem to trade wins in the latest races,
// the likeliest first.
func (l *League) SuspectedRings(ctx context.Context) ([]ring.Ring, error) {
	survey, err := l.surveyRaces(ctx)
	if err != nil {
		return nil, err
	}
	inquiry, ratings := ring.Inquire(l.rules.Racing, survey), map[int64]float64{}
	for ids := range slices.Chunk(inquiry.Pilots(), playersPerPage) {
		players, err := l.Licenses(ctx, each(ids, func(id int64) domain.PlayerID { return domain.PlayerID(id) }))
		if err != nil {
			return nil, err
		}
		for _, p := range players {
			if p.License.Races > 0 {
				ratings[int64(p.ID)] = p.License.Rating
			}
		}
	}
	return inquiry.Rings(ratings), nil
}

// surveyRaces reads the log from its end, as corrected. A race of the first
// release is passed over for the few seconds until it has a sheet.
func (l *League) surveyRaces(ctx context.Context) (*ring.Survey, error) {
	var survey ring.Survey
	var field []ring.Entry
	for before := postgres.LogEnd; !survey.Full(); {
		page, err := l.LogPageBackward(ctx, before, racesPerPage)
		if err != nil || len(page) == 0 {
			return &survey, err
		}
		for i := range page {
			field = field[:0]
			for _, e := range page[i].Field() {
				field = append(field, ring.Entry{Pilot: int64(e.Player), Result: e.Result})
			}
			survey.Add(page[i].At, field)
		}
		before = page[len(page)-1].Place
	}
	return &survey, nil
}
