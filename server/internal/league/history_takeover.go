package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// The first release stored neither the order of its races nor their sheets.
// Both follow from what it did store, whether it wrote a race before the upgrade
// or beside a newer node during it.

func orderRaces(ctx context.Context, tx *postgres.Tx) (more bool, _ error) {
	u, err := tx.UnorderedRaces(ctx)
	if err == nil {
		tx.PlaceRaces(ctx, u.Places, recount.InOrder(u.Races, u.After))
	}
	return false, err
}

func addSheets(ctx context.Context, tx *postgres.Tx) (more bool, _ error) {
	page, err := tx.OrderedWithoutSheet(ctx, racesPerPage)
	if err != nil || len(page) == 0 {
		return false, err
	}
	if err := completeSheets(ctx, tx.Reader, page); err != nil {
		return false, err
	}
	tx.SaveSheets(ctx, page)
	return len(page) == racesPerPage, addHonors(ctx, tx, page)
}

// completeSheets works out the order and the sheets that a page of the log lacks. It stores nothing.
func completeSheets(ctx context.Context, from postgres.Reader, page []postgres.Logged) error {
	if !slices.ContainsFunc(page, postgres.Logged.LacksSheet) {
		return nil
	}
	if err := completeOrder(ctx, from, page); err != nil {
		return err
	}
	var needs postgres.Roll
	races, err := from.Races(ctx, each(page, func(l postgres.Logged) string { return l.Race }))
	if err != nil {
		return err
	}
	for id, race := range races {
		needs.Add(id, race.Entries)
	}
	creatures, err := from.Creatures(ctx, needs.Creatures)
	if err != nil {
		return err
	}
	for i := range page {
		if !page[i].LacksSheet() {
			continue
		}
		race := races[page[i].Race]
		took, err := whoTookPart(ctx, from, race)
		if err != nil {
			return err
		}
		if page[i].Sheet, err = recount.SheetOf(race, creatures, func(entry int) bool { return took[entry] }); err != nil {
			return err
		}
	}
	return nil
}

func completeOrder(ctx context.Context, from postgres.Reader, page []postgres.Logged) error {
	if !slices.ContainsFunc(page, func(l postgres.Logged) bool { return l.RuleSet == 0 }) {
		return nil
	}
	u, err := from.UnorderedRaces(ctx)
	ordered := recount.InOrder(u.Races, u.After)
	for i := range page {
		if at, unordered := slices.BinarySearch(u.Places, page[i].Place); unordered {
			page[i].Race = ordered[at]
		}
	}
	return err
}

// whoTookPart tells the players of a race from those who had been deleted by its
// finish. In a rated race the former have a rating change. In any other, all that
// a player affects is their creature, whose Race Record then has the race.
func whoTookPart(ctx context.Context, from postgres.Reader, race domain.Race) (took []bool, err error) {
	took = each(race.Changes, func(change int32) bool { return change != 0 })
	if slices.Contains(took, true) {
		return took, nil
	}
	for i, e := range race.Entries {
		if e.Player != 0 && e.Creature != "" {
			if took[i], err = from.WasRidden(ctx, e.Creature, race.ID); err != nil {
				return nil, err
			}
		}
	}
	return took, nil
}
