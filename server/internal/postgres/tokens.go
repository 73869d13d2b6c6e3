package postgres

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// guestVisitPrecision is how stale a guest's last visit may get, so that their
// requests are not all writes.
const guestVisitPrecision = time.Hour

var errUnknownToken = domain.Errorf(domain.CodeUnauthenticated, "", "the key or token is unknown, revoked or expired; sign in again")

// IssueToken mints a token for a player. A lifetime of zero is for ever.
func (s *Store) IssueToken(ctx context.Context, id domain.PlayerID, lifetime time.Duration) (domain.Session, error) {
	var expiresAt *time.Time
	if lifetime > 0 {
		expiresAt = new(s.now().Add(lifetime))
	}
	return s.mint(ctx, expiresAt, func(ctx context.Context, tx *txn) (domain.Player, error) {
		return tx.lockPlayer(ctx, "player", id)
	})
}

// mint stores a new token for the player that holder locks or creates.
func (s *Store) mint(ctx context.Context, expiresAt *time.Time, holder func(context.Context, *txn) (domain.Player, error)) (domain.Session, error) {
	session := domain.Session{Token: "pbt_" + rand.Text(), ExpiresAt: expiresAt}
	err := s.write(ctx, func(ctx context.Context, tx *txn) (err error) {
		if session.Player, err = holder(ctx, tx); err != nil {
			return err
		}
		return tx.CreateToken(ctx, queries.CreateTokenParams{Hash: tokenHash(session.Token), Player: int64(session.Player.ID), ExpiresAt: expiresAt})
	})
	return session, err
}

// Authenticate returns the player whom a token belongs to.
func (s *Store) Authenticate(ctx context.Context, token string) (domain.PlayerID, error) {
	now := s.now()
	holder, err := s.read.TokenHolder(ctx, queries.TokenHolderParams{Hash: tokenHash(token), Now: now})
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return 0, errUnknownToken
	case err == nil && holder.GuestSeenAt != nil && now.Sub(*holder.GuestSeenAt) > guestVisitPrecision:
		err = s.read.GuestSeen(ctx, queries.GuestSeenParams{ID: holder.ID, Now: now})
	}
	return domain.PlayerID(holder.ID), err
}

// lockHolder locks the player whom a token belongs to, and only then checks
// the token, so that a revocation since the request began is not missed.
func (tx *txn) lockHolder(ctx context.Context, id domain.PlayerID, token string, now time.Time) (_ domain.Player, expires bool, _ error) {
	players, err := tx.lockPlayers(ctx, []domain.PlayerID{id})
	if err != nil {
		return domain.Player{}, false, err
	}
	holder, err := tx.TokenHolder(ctx, queries.TokenHolderParams{Hash: tokenHash(token), Now: now})
	if errors.Is(err, pgx.ErrNoRows) {
		err = errUnknownToken
	}
	return players[id], holder.ExpiresAt != nil, err
}

// RevokeToken ends one of a player's tokens.
func (s *Store) RevokeToken(ctx context.Context, id domain.PlayerID, token string) error {
	return s.write(ctx, func(ctx context.Context, tx *txn) error {
		// The touch wakes the player's subscriptions, which then find the token gone.
		return errors.Join(tx.DeleteToken(ctx, tokenHash(token)), tx.touch(ctx, false, id))
	})
}

// RevokeTokens ends every token of a player.
func (s *Store) RevokeTokens(ctx context.Context, id domain.PlayerID) (domain.Player, error) {
	return s.editAccount(ctx, id, func(ctx context.Context, tx *txn, p domain.Player) (domain.Player, error) {
		return p, tx.DeleteTokensOf(ctx, int64(id))
	})
}

// ClearExpiredTokens deletes the tokens that no longer work.
func (s *Store) ClearExpiredTokens(ctx context.Context) error {
	return s.read.DeleteExpiredTokens(ctx, s.now())
}

// tokenHash needs no salt or stretching, since a token is 128 random bits.
func tokenHash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
