package postgres

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// ErasePlayer deletes all that is stored about a locked player, except for the
// bare id, the hash of the studio's id, an exclusion, and what [Tx.Forget] must then pass to a stand-in.
func (tx *Tx) ErasePlayer(ctx context.Context, id domain.PlayerID) {
	tx.check(tx.q.KeepLastSeason(ctx, int64(id)))
	tx.check(tx.q.Tombstone(ctx, int64(id)))
	tx.check(tx.q.EraseBelongings(ctx, []int64{int64(id)}))
	tx.touch(ctx, true, id)
}

// DeleteAbsentGuests deletes up to limit guests who were last seen before a
// time, with all that is theirs, and returns how many it found. It keeps an excluded
// guest, since nothing would tie the exclusion to the guest that took their place.
func (tx *Tx) DeleteAbsentGuests(ctx context.Context, seenBefore time.Time, limit int) (int, error) {
	guests, err := tx.q.DeleteAbsentGuests(ctx, queries.DeleteAbsentGuestsParams{SeenBefore: seenBefore, MaxRows: int32(limit)})
	if len(guests) > 0 {
		tx.check(tx.q.EraseBelongings(ctx, guests))
	}
	return len(guests), err
}

// NoteGuestVisits stores when guests were last seen.
func (tx *Tx) NoteGuestVisits(ctx context.Context, visits map[domain.PlayerID]time.Time) {
	ids := slices.Collect(maps.Keys(visits))
	tx.check(tx.q.NoteGuestVisits(ctx, queries.NoteGuestVisitsParams{
		Ids: int64s(ids), Ats: column(ids, func(id domain.PlayerID) time.Time { return visits[id] }),
	}))
}
