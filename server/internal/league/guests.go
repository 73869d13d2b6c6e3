package league

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

const (
	// visitPrecision is how far a guest's stored last visit may trail the real one.
	visitPrecision = time.Hour
	// guestsPerSweep bounds the guests in one transaction, and the visits that wait for one.
	guestsPerSweep = 500
)

// SignInAsGuest creates a guest.
func (l *League) SignInAsGuest(ctx context.Context) (domain.Session, error) {
	return l.mint(ctx, func(ctx context.Context, tx *postgres.Tx) (domain.Player, *time.Time, error) {
		p := domain.Player{ID: domain.NewPlayerID(), Guest: true}
		err := createPlayers(ctx, tx, []newcomer{{Newcomer: postgres.Newcomer{Player: &p}}}, new(l.now()))
		return p, nil, err
	})
}

// StoreGuestVisits stores when the guests who have called this node were last seen.
// Calls take turns, so none returns while another is still writing earlier visits.
func (l *League) StoreGuestVisits(ctx context.Context) error {
	l.storingVisits.Lock()
	defer l.storingVisits.Unlock()
	visits := l.visits.take()
	if len(visits) == 0 {
		return nil
	}
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.NoteGuestVisits(ctx, visits)
		return nil
	})
}

// ClearGuests deletes the guests who have been away for longer than absence.
func (l *League) ClearGuests(ctx context.Context, absence time.Duration) error {
	seenBefore := l.now().Add(-absence)
	if err := l.StoreGuestVisits(ctx); err != nil {
		return err
	}
	return l.drain(ctx, guestsPerSweep, func(ctx context.Context, tx *postgres.Tx) (int, error) {
		return tx.DeleteAbsentGuests(ctx, seenBefore, guestsPerSweep)
	})
}
