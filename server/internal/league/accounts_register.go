package league

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RegisterPlayers creates the accounts that do not exist yet, and returns all
// of them in order. One who deleted their account is returned as Deleted.
func (l *League) RegisterPlayers(ctx context.Context, registrations []domain.Registration) ([]domain.Player, error) {
	players, _, err := l.RegisterAccounts(ctx, registrations)
	return players, err
}

// RegisterAccounts is [League.RegisterPlayers], and also returns the names that it
// left out of new accounts. An account matters more than its name, so a pseudonym
// fails the call only if it is malformed, or is the very one that another player has.
func (l *League) RegisterAccounts(ctx context.Context, registrations []domain.Registration) (players []domain.Player, refused []domain.RefusedName, err error) {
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

		refused = nil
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
			refuse := func(reason error) { refused = append(refused, domain.RefusedName{Index: i, Reason: reason}) }
			l.names.Strip(&p, refuse)
			newcomers = append(newcomers, newcomer{postgres.Newcomer{Player: &p, ExternalHash: hashes[i]}, fmt.Sprintf("players[%d]", i), refuse})
		}

		tx.ReleaseExternalHashes(ctx, rejoined)
		err = createPlayers(ctx, tx, newcomers, nil)
		players = each(hashes, func(hash string) domain.Player { return *accounts[hash] })
		return err
	})
	slices.SortStableFunc(refused, func(a, b domain.RefusedName) int { return a.Index - b.Index })
	return players, refused, err
}

// SignUp creates an account, or makes one of the caller if that is a guest.
// The caller is zero for a request without a token.
func (l *League) SignUp(ctx context.Context, caller domain.PlayerID, token string, pseudonym *string) (domain.Session, error) {
	change := domain.ProfileChange{Pseudonym: pseudonym}
	return l.mint(ctx, func(ctx context.Context, tx *postgres.Tx) (p domain.Player, _ *time.Time, err error) {
		if caller != 0 {
			p, err = l.signUpGuest(ctx, tx, caller, token, change)
			return p, nil, err
		}
		p, err = change.Apply(domain.Player{ID: domain.NewPlayerID()})
		if err = cmp.Or(err, l.names.Check("pseudonym", p.Pseudonym)); err != nil {
			return p, nil, domain.Under(err, "input")
		}
		err = createPlayers(ctx, tx, []newcomer{{Newcomer: postgres.Newcomer{Player: &p}, field: "input"}}, nil)
		return p, nil, err
	})
}

func (l *League) signUpGuest(ctx context.Context, tx *postgres.Tx, caller domain.PlayerID, token string, change domain.ProfileChange) (domain.Player, error) {
	old, holder, err := l.lockHolder(ctx, tx, caller, token)
	if err != nil {
		return old, err
	}
	p := old
	if err := l.changeProfile(ctx, tx, &p, change); err != nil {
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
