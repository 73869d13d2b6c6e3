package league

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

var errUnknownToken = domain.Errorf(domain.CodeUnauthenticated, "", "the key or token is unknown, revoked or expired; sign in again")

// Authenticate returns the player whom a token belongs to.
func (l *League) Authenticate(ctx context.Context, token string) (domain.PlayerID, error) {
	holder, err := l.holderOf(ctx, l.Reader, token)
	if now := l.now(); holder.GuestSeenAt != nil && now.Sub(*holder.GuestSeenAt) > visitPrecision {
		l.visits.note(holder.Player, now, guestsPerSweep)
	}
	return holder.Player, err
}

// lockHolder locks the player who is acting, and only then checks their token
// again, so that a revocation since the request began is not missed.
func (l *League) lockHolder(ctx context.Context, tx *postgres.Tx, id domain.PlayerID, token string) (domain.Player, postgres.Holder, error) {
	players, err := tx.LockPlayers(ctx, []domain.PlayerID{id})
	if err != nil {
		return domain.Player{}, postgres.Holder{}, err
	}
	holder, err := l.holderOf(ctx, tx.Reader, token)
	return players[id], holder, err
}

func (l *League) holderOf(ctx context.Context, from postgres.Reader, token string) (postgres.Holder, error) {
	holder, found, err := from.TokenHolder(ctx, tokenHash(token), l.now())
	if !found && err == nil {
		err = errUnknownToken
	}
	return holder, err
}

// IssueToken mints a token for a player. A lifetime of zero is for ever.
func (l *League) IssueToken(ctx context.Context, id domain.PlayerID, lifetime time.Duration) (domain.Session, error) {
	var expiresAt *time.Time
	if lifetime > 0 {
		expiresAt = new(l.now().Add(lifetime))
	}
	return l.mint(ctx, expiresAt, func(ctx context.Context, tx *postgres.Tx) (domain.Player, error) {
		return lockAccount(ctx, tx, "player", id)
	})
}

// mint stores a new token for the player that holder locks or creates.
func (l *League) mint(ctx context.Context, expiresAt *time.Time, holder func(context.Context, *postgres.Tx) (domain.Player, error)) (domain.Session, error) {
	session := domain.Session{Token: "pbt_" + rand.Text(), ExpiresAt: expiresAt}
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if session.Player, err = holder(ctx, tx); err == nil {
			tx.CreateToken(ctx, tokenHash(session.Token), session.Player.ID, expiresAt)
		}
		return err
	})
	return session, err
}

// RevokeToken ends one of a player's tokens.
func (l *League) RevokeToken(ctx context.Context, id domain.PlayerID, token string) error {
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.DeleteToken(ctx, tokenHash(token), id)
		return nil
	})
}

// RevokeTokens ends every token of a player.
func (l *League) RevokeTokens(ctx context.Context, id domain.PlayerID) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, _ *domain.Player) error {
		tx.DeleteTokensOf(ctx, id)
		l.audit(ctx, tx, domain.ActOn(id, nil, nil))
		return nil
	})
}

// ClearExpiredTokens deletes the tokens that no longer work.
func (l *League) ClearExpiredTokens(ctx context.Context) error {
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.DeleteExpiredTokens(ctx, l.now())
		return nil
	})
}

// tokenHash needs no salt or stretching, since a token is 128 random bits.
func tokenHash(token string) []byte {
	sum := sha256.Sum256([]byte(token))
	return sum[:]
}
