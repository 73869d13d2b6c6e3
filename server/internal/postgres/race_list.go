package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// endOfTime is later than any race.
var endOfTime = time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC)

// RacePage returns the first races that a filter chooses, past a position.
func (r Reader) RacePage(ctx context.Context, f domain.RaceFilter, after domain.RacePosition, limit int32) ([]domain.Race, error) {
	page := queries.RacePageParams{
		Statuses: []string{string(domain.RaceOpen), string(domain.RaceFinished), string(domain.RaceCancelled)},
		Paids:    []bool{false, true}, Since: orZero(f.Since), BeforeAt: *cmp.Or(f.Until, &endOfTime), MaxRows: limit,
	}
	if f.Status != "" {
		page.Statuses = []string{string(f.Status)}
	}
	if f.Paid != nil {
		page.Paids = []bool{*f.Paid}
	}
	if after.ID != "" && after.At.Before(page.BeforeAt) {
		page.BeforeAt, page.BeforeID = after.At, after.ID
	}
	if f.Player == 0 && f.Creature == "" {
		return decodeRaces(r.q.RacePage(ctx, page))
	}

	players := slices.DeleteFunc([]domain.PlayerID{f.Player, f.Against}, func(id domain.PlayerID) bool { return id == 0 })
	// The empty entry, which stands for no creature, is contained in any other.
	entries, err := json.Marshal(append(column(players, func(id domain.PlayerID) entryDoc { return entryDoc{Player: id} }), entryDoc{Creature: f.Creature}))
	if err != nil {
		return nil, err
	}
	return decodeRaces(r.q.EntrantRacePage(ctx, queries.EntrantRacePageParams{
		Players: int64s(players), Creature: f.Creature, Entries: entries,
		Statuses: page.Statuses, Paids: page.Paids, Since: page.Since, BeforeAt: page.BeforeAt, BeforeID: page.BeforeID, MaxRows: limit,
	}))
}

// OpenRaces returns how many races are open, and for how long the oldest has been.
func (r Reader) OpenRaces(ctx context.Context, now time.Time) (count int, oldest time.Duration, _ error) {
	row, err := r.q.OpenRaces(ctx, now)
	return int(row.Races), max(0, now.Sub(row.Oldest)), err
}

// LogPageBackward returns the last races before a place, the latest first.
func (r Reader) LogPageBackward(ctx context.Context, before int64, limit int) ([]Logged, error) {
	return decodeLogged(r.q.LogPageBackward(ctx, queries.LogPageBackwardParams{Before: before, MaxRows: int32(limit)}))
}

func decodeRaces(rows []queries.Race, err error) ([]domain.Race, error) {
	races := make([]domain.Race, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		races[i], err = decodeRace(rows[i])
	}
	return races, err
}
