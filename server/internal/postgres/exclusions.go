package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// SaveExclusion stores whether a locked player is excluded, and until when. The player may be a deleted one.
func (tx *Tx) SaveExclusion(ctx context.Context, p domain.Player) {
	params := queries.SaveExclusionParams{ID: int64(p.ID), Excluded: p.Excluded}
	if !p.ExcludedUntil.IsZero() {
		params.Until = &p.ExcludedUntil
	}
	tx.check(tx.q.SaveExclusion(ctx, params))
	tx.touch(ctx, true, p.ID)
}

// ExclusionHasRunOut reports whether any player is still excluded past the end of their exclusion.
func (r Reader) ExclusionHasRunOut(ctx context.Context, now time.Time) (bool, error) {
	return r.q.ExclusionHasRunOut(ctx, now)
}

// LiftRunOutExclusions lifts up to limit such exclusions, and returns how many
// it found. It passes over a player whom another transaction has locked.
func (tx *Tx) LiftRunOutExclusions(ctx context.Context, now time.Time, limit int) (int, error) {
	ids, err := tx.q.EndExclusions(ctx, queries.EndExclusionsParams{Now: now, MaxRows: int32(limit)})
	tx.touch(ctx, true, playerIDs(ids)...) // Urgent, so that no backlog of results delays their return.
	return len(ids), err
}
