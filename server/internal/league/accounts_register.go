package league

import (
	"context"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RegisterPlayers creates the accounts that do not exist yet, and returns all
// of them in order. One who deleted their account is returned as Deleted.
func (l *League) RegisterPlayers(ctx context.Context, registrations []domain.Registration) (players []domain.Player, err error) {
	hashes := each(registrations, func(r domain.Registration) string { return l.externalHash(r.ExternalID) })
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, err := tx.PlayersByExternalHash(ctx, hashes)
		if err != nil {
			return err
		}
		accounts := make(map[string]*domain.Player, len(registrations))
		for hash, p := range stored {
			accounts[hash] = &p
		}

		var newcomers []newcomer
		var rejoined []domain.PlayerID
		for i, r := range registrations {
			p, err := r.NewPlayer()
			if err != nil {
				return domain.Under(err, "players[%d]", i)
			}
			if old := accounts[hashes[i]]; old != nil {
				if !old.Deleted || !r.Rejoin {
					continue
				}
				rejoined = append(rejoined, old.ID)
				// This is for the reply. In the database, a trigger passes the exclusion on.
				p.Excluded, p.ExcludedUntil = old.Excluded, old.ExcludedUntil
			}
			accounts[hashes[i]] = &p
			newcomers = append(newcomers, newcomer{postgres.Newcomer{Player: &p, ExternalHash: hashes[i]}, fmt.Sprintf("players[%d]", i)})
		}

		tx.ReleaseExternalHashes(ctx, rejoined)
		err = createPlayers(ctx, tx, newcomers, nil)
		players = each(hashes, func(hash string) domain.Player { return *accounts[hash] })
		return err
	})
	return players, err
}

// SignUp creates an account, or makes one of the caller if that is a guest.
// The caller is zero for a request without a token.
func (l *League) SignUp(ctx context.Context, caller domain.PlayerID, token string, pseudonym *string) (domain.Session, error) {
	change := domain.ProfileChange{Pseudonym: pseudonym}
	return l.mint(ctx, nil, func(ctx context.Context, tx *postgres.Tx) (domain.Player, error) {
		if caller != 0 {
			return l.signUpGuest(ctx, tx, caller, token, change)
		}
		p, err := change.Apply(domain.Player{ID: domain.NewPlayerID()})
		if err != nil {
			return p, domain.Under(err, "input")
		}
		err = createPlayers(ctx, tx, []newcomer{{postgres.Newcomer{Player: &p}, "input"}}, nil)
		return p, err
	})
}

func (l *League) signUpGuest(ctx context.Context, tx *postgres.Tx, caller domain.PlayerID, token string, change domain.ProfileChange) (domain.Player, error) {
	old, holder, err := l.lockHolder(ctx, tx, caller, token)
	if err != nil {
		return old, err
	}
	p := old
	if err := changeProfile(ctx, tx, &p, change); err != nil {
		return p, domain.Under(err, "input")
	}
	// A caller who is no guest is accepted only if this can be a repeat of their own
	// sign-up. A player whom the studio signed in could otherwise swap a token that
	// expires for one that lasts.
	repeat := holder.ExpiresAt == nil && old.ExternalID == "" && p.Pseudonym == old.Pseudonym
	if !old.Guest && !repeat {
		return p, domain.Errorf(domain.CodeConflict, "", "this token belongs to an account already; send signUp without a token to create another")
	}
	p.Guest = false
	tx.SaveAccount(ctx, p)
	return p, nil
}
