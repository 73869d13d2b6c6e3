package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// A pilot's stored honors are those of the sheets in the log, so whatever writes
// a sheet also moves them: a race, the takeover of one, and a correction.

// Honors returns the wins and podiums of those of the players who exist and are not deleted.
func (l *League) Honors(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]racing.Honors, error) {
	return honorsOf(ctx, l.Reader, ids)
}

// honorsOf works out in memory what the races that wait to be taken over will add.
func honorsOf(ctx context.Context, from postgres.Reader, ids []domain.PlayerID) (recount.Honors, error) {
	honors, uncounted, err := from.StoredHonors(ctx, ids)
	if err != nil || len(uncounted) == 0 {
		return honors, err
	}
	rules, err := from.RuleSets(ctx)
	if err != nil {
		return nil, err
	}
	more := recount.Honors{}
	slices.Sort(uncounted)
	for page := range slices.Chunk(slices.Compact(uncounted), racesPerPage) {
		races, err := from.Races(ctx, page)
		if err != nil {
			return nil, err
		}
		for _, race := range races {
			sheet, err := recount.SheetOf(race, nil, func(entry int) bool { return race.Changes[entry] != 0 })
			if err != nil {
				return nil, err
			}
			more.Add(&rules[0].Racing, &sheet)
		}
	}
	for id, stored := range honors {
		honors[id] = stored.Plus(more[id])
	}
	return honors, nil
}

// addHonors adds what the sheets of some races give to their pilots' stored honors.
func addHonors(ctx context.Context, tx *postgres.Tx, page []postgres.Logged) error {
	rules, err := tx.RuleSets(ctx)
	if err != nil {
		return err
	}
	more := recount.Honors{}
	for i := range page {
		more.Add(&rules[page[i].RuleSet].Racing, &page[i].Sheet)
	}
	tx.AddHonors(ctx, more)
	return nil
}
