package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// StoredHonors returns the honors of those of the players who exist and are not deleted. It
// also returns their races that are not in those counts yet, because the first
// release rated them and no node has taken them over. That list may name a race twice.
func (r Reader) StoredHonors(ctx context.Context, ids []domain.PlayerID) (honors recount.Honors, uncounted []string, _ error) {
	rows, err := r.q.StoredHonors(ctx, int64s(ids))
	honors = make(recount.Honors, len(rows))
	for _, row := range rows {
		honors[domain.PlayerID(row.ID)] = racing.Honors{Wins: int(row.Wins), Podiums: int(row.Podiums)}
		uncounted = append(uncounted, row.Uncounted...)
	}
	return honors, uncounted, err
}

// AddHonors locks some players, and adds to their honors. A count may be negative.
func (tx *Tx) AddHonors(ctx context.Context, more recount.Honors) {
	changed := slices.DeleteFunc(slices.Sorted(maps.Keys(more)), func(id domain.PlayerID) bool { return more[id] == racing.Honors{} })
	for ids := range slices.Chunk(changed, rowsPerStatement) {
		tx.check(tx.q.LockPlayerIDs(ctx, int64s(ids)))
		tx.check(tx.q.AddHonors(ctx, queries.AddHonorsParams{
			Ids:     int64s(ids),
			Wins:    column(ids, func(id domain.PlayerID) int32 { return int32(more[id].Wins) }),
			Podiums: column(ids, func(id domain.PlayerID) int32 { return int32(more[id].Podiums) }),
		}))
	}
}

// RacedOnlyBots returns true for those of the players who have finished a race, and no rated one.
func (r Reader) RacedOnlyBots(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]bool, error) {
	found, err := r.q.RacedOnlyBots(ctx, int64s(ids))
	raced := make(map[domain.PlayerID]bool, len(found))
	for _, id := range found {
		raced[domain.PlayerID(id)] = true
	}
	return raced, err
}
