package league

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// maxTokens bounds the tokens that a player can mint for themselves with [League.CreateToken].
const maxTokens = 1000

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
	return l.mint(ctx, func(ctx context.Context, tx *postgres.Tx) (domain.Player, *time.Time, error) {
		p, err := lockAccount(ctx, tx, "player", id)
		return p, l.expiry(lifetime), err
	})
}

// CreateToken mints another token for the holder of one, and both expire together.
func (l *League) CreateToken(ctx context.Context, id domain.PlayerID, token string) (domain.Session, error) {
	return l.mint(ctx, func(ctx context.Context, tx *postgres.Tx) (domain.Player, *time.Time, error) {
		p, holder, err := l.lockHolder(ctx, tx, id, token)
		if err != nil {
			return p, nil, err
		}
		held, err := tx.CountTokens(ctx, id)
		if held >= maxTokens {
			err = domain.Errorf(domain.CodeLimitExceeded, "", "this account has %d sessions and keys, which is the limit; end the others first", maxTokens)
		}
		return p, holder.ExpiresAt, err
	})
}

// A grant locks or creates the player whom a new token is for, and says when the token expires.
type grant func(context.Context, *postgres.Tx) (_ domain.Player, expiresAt *time.Time, _ error)

func (l *League) mint(ctx context.Context, grant grant) (domain.Session, error) {
	session := domain.Session{Token: "pbt_" + rand.Text()}
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if session.Player, session.ExpiresAt, err = grant(ctx, tx); err == nil {
			tx.CreateToken(ctx, tokenHash(session.Token), session.Player.ID, session.ExpiresAt)
		}
		return err
	})
	return session, err
}

// expiry returns nil for a lifetime of zero.
func (l *League) expiry(lifetime time.Duration) *time.Time {
	if lifetime == 0 {
		return nil
	}
	return new(l.now().Add(lifetime))
}

// RevokeOtherTokens ends all of a player's tokens but one.
func (l *League) RevokeOtherTokens(ctx context.Context, id domain.PlayerID, token string) error {
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		_, _, err := l.lockHolder(ctx, tx, id, token)
		if err == nil {
			tx.DeleteOtherTokens(ctx, tokenHash(token), id)
		}
		return err
	})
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
