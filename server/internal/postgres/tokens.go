package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Holder is the player whom a token belongs to.
type Holder struct {
	Player domain.PlayerID
	// GuestSeenAt is nil for all but guests.
	GuestSeenAt *time.Time
	// ExpiresAt is nil for a token that lasts until it is revoked.
	ExpiresAt *time.Time
}

// TokenHolder finds a token by its hash, unless it has expired by now.
func (r Reader) TokenHolder(ctx context.Context, hash []byte, now time.Time) (_ Holder, found bool, _ error) {
	row, found, err := optional(r.q.TokenHolder(ctx, queries.TokenHolderParams{Hash: hash, Now: now}))
	return Holder{Player: domain.PlayerID(row.ID), GuestSeenAt: row.GuestSeenAt, ExpiresAt: row.ExpiresAt}, found, err
}

// CreateToken stores the hash of a token for a player who is locked or new.
func (tx *Tx) CreateToken(ctx context.Context, hash []byte, player domain.PlayerID, expiresAt *time.Time) {
	tx.check(tx.q.CreateToken(ctx, queries.CreateTokenParams{Hash: hash, Player: int64(player), ExpiresAt: expiresAt}))
}

// KeepToken makes a token last until it is revoked.
func (tx *Tx) KeepToken(ctx context.Context, hash []byte) {
	tx.check(tx.q.KeepToken(ctx, hash))
}

// DeleteToken ends one of a player's tokens, and wakes the player's
// subscriptions so that those which used it end too.
func (tx *Tx) DeleteToken(ctx context.Context, hash []byte, player domain.PlayerID) {
	tx.check(tx.q.DeleteToken(ctx, hash))
	tx.touch(ctx, false, player)
}

// DeleteTokensOf ends every token of a player.
func (tx *Tx) DeleteTokensOf(ctx context.Context, player domain.PlayerID) {
	tx.check(tx.q.DeleteTokensOf(ctx, int64(player)))
}

// DeleteOtherTokens is [Tx.DeleteToken] for all of a player's tokens but one.
func (tx *Tx) DeleteOtherTokens(ctx context.Context, kept []byte, player domain.PlayerID) {
	tx.check(tx.q.DeleteOtherTokens(ctx, queries.DeleteOtherTokensParams{Player: int64(player), Kept: kept}))
	tx.touch(ctx, false, player)
}

// CountTokens returns how many tokens a player has.
func (r Reader) CountTokens(ctx context.Context, player domain.PlayerID) (int64, error) {
	return r.q.CountTokens(ctx, int64(player))
}

// DeleteExpiredTokens deletes the tokens that have expired by now.
func (tx *Tx) DeleteExpiredTokens(ctx context.Context, now time.Time) {
	tx.check(tx.q.DeleteExpiredTokens(ctx, now))
}
