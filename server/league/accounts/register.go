package accounts

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/account"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/rounds"
)

// Register creates the accounts that do not exist yet, and returns all of them in order.
// One who deleted or closed their account is returned as Deleted. It also returns the names that it
// left out of new accounts. An account matters more than its name, so a pseudonym
// fails the call only if it is malformed, or is the very one that another player has.
func (s *Service) Register(ctx context.Context, registrations []account.Registration) (all []domain.Player, refused []account.RefusedName, err error) {
	hashes := slice.Map(registrations, func(r account.Registration) string { return s.externalHash(r.ExternalID) })
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		stored, err := byExternalHash(ctx, tx.Reader, hashes)
		if err != nil {
			return err
		}
		closed, err := closedAmong(ctx, tx, slice.Values(stored)...)
		if err != nil {
			return err
		}
		accounts := make(map[string]*domain.Player, len(registrations))
		for hash, p := range stored {
			if _, is := closed[p.ID]; is {
				p.Deleted = true
			}
			accounts[hash] = &p
		}

		refused = nil
		var newcomers []newcomer
		heirs := map[*domain.Player]remains{}
		for i, r := range registrations {
			p, err := r.NewPlayer()
			if err != nil {
				return domain.Under(err, "players[%d]", i)
			}
			refuse := func(reason error) { refused = append(refused, account.RefusedName{Index: i, Reason: reason}) }
			if old := accounts[hashes[i]]; old != nil {
				if !old.Deleted || !r.Rejoin {
					continue
				}
				if _, is := closed[old.ID]; is {
					if *old, err = reopen(ctx, tx, old.ID); err != nil {
						return err
					}
					continue
				}
				if heirs[&p], err = rejoin(ctx, tx, old.ID, hashes[i], &p); err != nil {
					return err
				}
				heirs[&p].moderation().Strip(&p, refuse)
			}
			accounts[hashes[i]] = &p
			s.names.Strip(&p, refuse)
			newcomers = append(newcomers, newcomer{Player: &p, externalHash: hashes[i], field: fmt.Sprintf("players[%d]", i), onLookAlike: refuse})
		}

		if err := createPlayers(ctx, tx, newcomers, nil); err != nil {
			return err
		}
		for p, left := range heirs {
			rounds.SaveProgress(ctx, tx, []domain.Player{*p}, nil)
			if err := s.inherit(ctx, tx, p, left); err != nil {
				return err
			}
		}
		all = slice.Map(hashes, func(hash string) domain.Player { return *accounts[hash] })
		return nil
	})
	slices.SortStableFunc(refused, func(a, b account.RefusedName) int { return a.Index - b.Index })
	return all, refused, err
}

// rejoin frees the studio's id of a deleted player for their new account, which takes over any exclusion, and returns their remains.
func rejoin(ctx context.Context, tx *pg.Tx, deleted domain.PlayerID, hash string, p *domain.Player) (remains, error) {
	locked, err := players.Lock(ctx, tx, []domain.PlayerID{deleted})
	if err != nil {
		return nil, err
	}
	p.Excluded, p.ExcludedUntil = locked[deleted].Excluded, locked[deleted].ExcludedUntil
	p.Quiz.Since = tx.Now()
	tx.Check(tx.ReleaseExternalHash(ctx, int64(deleted)))
	dropIdentities(ctx, tx, deleted)
	return takeRemains(ctx, tx, []byte(hash))
}

// SignUp creates an account, or makes one of the caller if that is a guest. The caller is zero
// for a request without a token, and [Service.ClearUnentered] removes that account if the reply is lost.
func (s *Service) SignUp(ctx context.Context, caller domain.PlayerID, token string, pseudonym *string) (account.Session, error) {
	change := domain.ProfileChange{Pseudonym: pseudonym}
	return s.mint(ctx, func(ctx context.Context, tx *pg.Tx) (domain.Player, tokenTerms, error) {
		if caller != 0 {
			return s.signUpGuest(ctx, tx, caller, token, change)
		}
		p, err := change.Apply(domain.Player{ID: domain.NewPlayerID()})
		if err = cmp.Or(err, s.names.Check("pseudonym", p.Pseudonym)); err != nil {
			return p, tokenTerms{}, domain.Under(err, "input")
		}
		err = createPlayers(ctx, tx, []newcomer{{Player: &p, field: "input"}}, nil)
		tx.Check(tx.SetUnenteredSince(ctx, queries.SetUnenteredSinceParams{ID: int64(p.ID), Since: new(tx.Now())}))
		return p, tokenTerms{VouchedAt: new(tx.Now())}, err
	})
}

func (s *Service) signUpGuest(ctx context.Context, tx *pg.Tx, caller domain.PlayerID, token string, change domain.ProfileChange) (domain.Player, tokenTerms, error) {
	old, holder, err := s.lockHolder(ctx, tx, caller, token)
	p, terms := old, tokenTerms{KeyID: holder.KeyID, Identity: holder.Identity, VouchedAt: holder.VouchedAt}
	if err != nil {
		return p, terms, err
	}
	if err := s.changeProfile(ctx, tx, &p, change); err != nil {
		return p, terms, domain.Under(err, "input")
	}
	// A caller who is no guest is accepted only if this can be a repeat of their own
	// sign-up. A player whom the studio signed in could otherwise swap a token that
	// expires for one that lasts.
	repeat := holder.ExpiresAt == nil && old.ExternalID == "" && p.Pseudonym == old.Pseudonym
	if !old.Guest && !repeat {
		return p, terms, domain.Errorf(domain.CodeConflict, "", "this token belongs to an account already; send signUp without a token to create another")
	}
	if old.Guest {
		terms.VouchedAt = new(tx.Now())
	}
	p.Guest = false
	save(ctx, tx, p)
	return p, terms, nil
}
