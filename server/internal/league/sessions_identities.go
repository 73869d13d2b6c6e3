package league

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

var (
	errDeletedWhileExcluded = domain.Errorf(domain.CodeForbidden, "", "this sign-in belongs to an account that was deleted while it was excluded, and works again when the exclusion ends")
	errHasAccount           = domain.Errorf(domain.CodeConflict, "", "this token belongs to an account already; send linkIdentity, or sign in without a token to create another")
	errGuestLinks           = domain.Errorf(domain.CodeConflict, "", "a guest has no account to link to; signInWithIdentity makes one, and keeps the guest's progress")
	errLinkedElsewhere      = domain.Errorf(domain.CodeConflict, "idToken", "this sign-in belongs to another account")
	errIssuerLinked         = domain.Errorf(domain.CodeConflict, "idToken", "the account is linked to somebody else at this provider; unlink that first")
	errExcludedUnlinks      = domain.Errorf(domain.CodeForbidden, "", "an excluded account cannot unlink a sign-in")
)

// SignInWithIdentity mints a token for the account of an identity, which it
// creates if there is none. A lifetime of zero is for ever.
func (l *League) SignInWithIdentity(ctx context.Context, s domain.IdentitySignIn, lifetime time.Duration) (domain.Session, error) {
	hash := l.identityHash(s.Identity)
	return l.mint(ctx, func(ctx context.Context, tx *postgres.Tx) (domain.Player, *time.Time, error) {
		p, err := lockIdentityHolder(ctx, tx, hash)
		if err == nil && p.ID == 0 {
			if p, err = l.newAccountFor(ctx, tx, s); err == nil {
				tx.LinkIdentity(ctx, p.ID, s.Identity.Issuer, hash)
			}
		}
		return p, l.expiry(lifetime), err
	})
}

// lockIdentityHolder returns the zero player if the identity has no account.
func lockIdentityHolder(ctx context.Context, tx *postgres.Tx, hash []byte) (domain.Player, error) {
	id, err := tx.IdentityHolder(ctx, hash)
	if id == 0 {
		return domain.Player{}, err
	}
	players, err := tx.LockPlayers(ctx, []domain.PlayerID{id})
	switch p := players[id]; {
	case !p.Deleted:
		return p, err
	case p.Excluded:
		return p, errDeletedWhileExcluded
	default: // The account was deleted a moment ago, and the identity with it.
		return domain.Player{}, nil
	}
}

// newAccountFor creates an account, or makes one of the caller if that is a guest.
func (l *League) newAccountFor(ctx context.Context, tx *postgres.Tx, s domain.IdentitySignIn) (domain.Player, error) {
	if s.NoNewAccount != nil {
		return domain.Player{}, s.NoNewAccount
	}
	if s.Caller == 0 {
		p := domain.Player{ID: domain.NewPlayerID()}
		err := createPlayers(ctx, tx, []newcomer{{Newcomer: postgres.Newcomer{Player: &p}}}, nil)
		return p, err
	}
	p, _, err := l.lockHolder(ctx, tx, s.Caller, s.Token)
	if err != nil {
		return p, err
	}
	if !p.Guest {
		return p, errHasAccount
	}
	p.Guest = false
	tx.SaveAccount(ctx, p)
	return p, nil
}

// LinkIdentity lets an identity sign in to the account that holds a token.
func (l *League) LinkIdentity(ctx context.Context, id domain.PlayerID, token string, identity domain.Identity) (p domain.Player, err error) {
	hash := l.identityHash(identity)
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if p, _, err = l.lockHolder(ctx, tx, id, token); err != nil {
			return err
		}
		holder, err := tx.IdentityHolder(ctx, hash)
		if err != nil || holder == id {
			return err
		}
		issuers, err := tx.LinkedIssuers(ctx, []domain.PlayerID{id})
		switch {
		case err != nil:
			return err
		case p.Guest:
			return errGuestLinks
		case holder != 0:
			return errLinkedElsewhere
		case slices.Contains(issuers[id], identity.Issuer):
			return errIssuerLinked
		}
		tx.LinkIdentity(ctx, id, identity.Issuer, hash)
		return nil
	})
	return p, err
}

// UnlinkIdentity takes away an account's identity at one issuer, if it has one. If neither
// a provider nor the studio can then sign the player in, their token stops expiring.
func (l *League) UnlinkIdentity(ctx context.Context, id domain.PlayerID, token, issuer string) (domain.Player, error) {
	return l.editAccount(ctx, id, func(ctx context.Context, tx *postgres.Tx, p *domain.Player) error {
		if p.Excluded {
			return errExcludedUnlinks
		}
		issuers, err := tx.LinkedIssuers(ctx, []domain.PlayerID{id})
		if p.ExternalID == "" && slices.Equal(issuers[id], []string{issuer}) {
			tx.KeepToken(ctx, tokenHash(token))
		}
		tx.UnlinkIdentity(ctx, id, issuer)
		return err
	})
}

// identityHash is keyed like the hash of a studio's id. Neither that nor an issuer can hold a zero byte.
func (l *League) identityHash(identity domain.Identity) []byte {
	return []byte(l.externalHash(identity.Issuer + "\x00" + identity.Subject))
}
