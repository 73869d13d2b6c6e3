package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// guestsPerSweep bounds one transaction of [Store.ClearGuests].
const guestsPerSweep = 500

// ErasePlayer deletes an account for good. The bare id and the hash of the
// studio's id stay, so that no late result or repeated import brings it back.
func (s *Store) ErasePlayer(ctx context.Context, id domain.PlayerID) error {
	return s.write(ctx, func(ctx context.Context, tx *txn) error {
		// An archive in progress could otherwise write a trophy after we have deleted them.
		if err := tx.HoldOffArchive(ctx, archiveLock); err != nil {
			return err
		}
		players, err := tx.lockPlayers(ctx, []domain.PlayerID{id})
		if err != nil {
			return err
		}
		if len(players) == 0 {
			return domain.NoSuchPlayer("player", id.String())
		}
		return errors.Join(tx.Tombstone(ctx, int64(id)), tx.EraseBelongings(ctx, []int64{int64(id)}), tx.touch(ctx, true, id))
	})
}

// ClearGuests deletes the guests who have been away for longer than absence.
func (s *Store) ClearGuests(ctx context.Context, absence time.Duration) error {
	for cleared := guestsPerSweep; cleared == guestsPerSweep; {
		err := s.write(ctx, func(ctx context.Context, tx *txn) error {
			guests, err := tx.DeleteAbsentGuests(ctx, queries.DeleteAbsentGuestsParams{SeenBefore: s.now().Add(-absence), MaxRows: guestsPerSweep})
			if cleared = len(guests); err != nil || cleared == 0 {
				return err
			}
			return tx.EraseBelongings(ctx, guests)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
