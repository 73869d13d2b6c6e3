package postgres

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// maxPseudonymDraws ends the search for a free first pseudonym. A draw fails
// as often as the 16.7 million are taken, so this holds up to 15 million.
const maxPseudonymDraws = 200

// RegisterPlayers creates the accounts that do not exist yet, and returns all
// of them in order. One who deleted their account is returned as Deleted.
func (s *Store) RegisterPlayers(ctx context.Context, registrations []domain.Registration) ([]domain.Player, error) {
	hashes := column(registrations, func(r domain.Registration) []byte { return s.externalHash(r.ExternalID) })
	var players []domain.Player
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		rows, err := tx.PlayersByExternalHash(ctx, hashes)
		if err != nil {
			return err
		}
		known := make(map[string]*domain.Player, len(registrations))
		for _, row := range rows {
			p, err := decodePlayer(row)
			if err != nil {
				return err
			}
			known[string(row.ExternalHash)] = &p
		}

		var newcomers []newcomer
		var rejoined []int64
		for i, r := range registrations {
			p, err := r.NewPlayer()
			if err != nil {
				return domain.Under(err, "players[%d]", i)
			}
			if old := known[string(hashes[i])]; old != nil {
				if !old.Deleted || !r.Rejoin {
					continue
				}
				rejoined = append(rejoined, int64(old.ID))
			}
			known[string(hashes[i])] = &p
			newcomers = append(newcomers, newcomer{Player: &p, externalHash: hashes[i], field: fmt.Sprintf("players[%d]", i)})
		}

		if len(rejoined) > 0 {
			if err := tx.ReleaseExternalHashes(ctx, rejoined); err != nil {
				return err
			}
		}
		err = tx.createPlayers(ctx, newcomers, nil)
		players = column(hashes, func(hash []byte) domain.Player { return *known[string(hash)] })
		return err
	})
	return players, err
}

// SignUp creates an account, or makes one of the caller if that is a guest.
// The caller is zero for a request without a token.
func (s *Store) SignUp(ctx context.Context, caller domain.PlayerID, token string, pseudonym *string) (domain.Session, error) {
	change := domain.ProfileChange{Pseudonym: pseudonym}
	return s.mint(ctx, nil, func(ctx context.Context, tx *txn) (domain.Player, error) {
		if caller == 0 {
			p, err := change.Apply(domain.Player{ID: domain.NewPlayerID()})
			if err != nil {
				return p, domain.Under(err, "input")
			}
			err = tx.createPlayers(ctx, []newcomer{{Player: &p, field: "input"}}, nil)
			return p, err
		}

		old, expires, err := tx.lockHolder(ctx, caller, token, s.now())
		if err != nil {
			return old, err
		}
		p, err := tx.changeProfile(ctx, old, change)
		if err != nil {
			return p, domain.Under(err, "input")
		}
		// An account may only be repeating the call that made it one. One whom the
		// studio signed in is not, and must not swap a token that expires for one that lasts.
		if !old.Guest && (expires || old.ExternalID != "" || p.Pseudonym != old.Pseudonym) {
			return p, domain.Errorf(domain.CodeConflict, "", "this token belongs to an account already; send signUp without a token to create another")
		}
		p.Guest = false
		return p, tx.saveAccount(ctx, p)
	})
}

// SignInAsGuest creates a guest.
func (s *Store) SignInAsGuest(ctx context.Context) (domain.Session, error) {
	return s.mint(ctx, nil, func(ctx context.Context, tx *txn) (domain.Player, error) {
		p := domain.Player{ID: domain.NewPlayerID(), Guest: true}
		err := tx.createPlayers(ctx, []newcomer{{Player: &p}}, new(s.now()))
		return p, err
	})
}

// A newcomer is a player who is about to be stored.
type newcomer struct {
	*domain.Player
	externalHash []byte
	// field is the input that a taken pseudonym is blamed on.
	field string
}

// createPlayers stores newcomers, as guests unless guestSeenAt is nil.
func (tx *txn) createPlayers(ctx context.Context, newcomers []newcomer, guestSeenAt *time.Time) error {
	if len(newcomers) == 0 {
		return nil
	}
	if err := tx.claimPseudonyms(ctx, newcomers); err != nil {
		return err
	}
	return tx.CreatePlayers(ctx, queries.CreatePlayersParams{
		GuestSeenAt:    guestSeenAt,
		Ids:            column(newcomers, func(n newcomer) int64 { return int64(n.ID) }),
		ExternalIds:    column(newcomers, func(n newcomer) string { return n.ExternalID }),
		ExternalHashes: column(newcomers, func(n newcomer) []byte { return n.externalHash }),
		Pseudonyms:     column(newcomers, func(n newcomer) string { return n.Pseudonym }),
		PseudonymKeys:  column(newcomers, newcomer.pseudonymKey),
		Countries:      column(newcomers, func(n newcomer) string { return n.Country }),
		Clubs:          column(newcomers, func(n newcomer) string { return n.Club }),
	})
}

func (n newcomer) pseudonymKey() string { return domain.FoldName(n.Pseudonym) }

// claimPseudonyms refuses a chosen pseudonym that is taken, and draws a free
// one for each newcomer who chose none.
func (tx *txn) claimPseudonyms(ctx context.Context, newcomers []newcomer) error {
	var chosen, unnamed []newcomer
	for _, n := range newcomers {
		if n.Pseudonym == "" {
			unnamed = append(unnamed, n)
		} else {
			chosen = append(chosen, n)
		}
	}

	taken := map[string]bool{}
	losers, err := tx.claim(ctx, chosen, taken)
	if len(losers) > 0 {
		return domain.Under(domain.PseudonymTaken(losers[0].Pseudonym), "%s", losers[0].field)
	}
	for draw := 0; err == nil && len(unnamed) > 0; draw++ {
		if draw == maxPseudonymDraws {
			return errors.New("no generated pseudonym is free")
		}
		for _, n := range unnamed {
			n.Pseudonym = domain.NewPseudonym()
		}
		unnamed, err = tx.claim(ctx, unnamed, taken)
	}
	return err
}

// claim adds the newcomers' pseudonyms to taken, and returns those newcomers
// whose pseudonym was in it already, or in the record.
func (tx *txn) claim(ctx context.Context, newcomers []newcomer, taken map[string]bool) (losers []newcomer, err error) {
	if len(newcomers) == 0 {
		return nil, nil
	}
	keys := column(newcomers, newcomer.pseudonymKey)
	holders, err := tx.PlayersByPseudonym(ctx, keys)
	if err != nil {
		return nil, err
	}
	for _, holder := range holders {
		// The same registration, sent twice at once, is no rival: the insert will
		// lose to it, and the next attempt will find it.
		twin := func(n newcomer) bool {
			return n.externalHash != nil && bytes.Equal(n.externalHash, holder.ExternalHash)
		}
		taken[*holder.PseudonymKey] = !slices.ContainsFunc(newcomers, twin)
	}
	for i, key := range keys {
		if taken[key] {
			losers = append(losers, newcomers[i])
		}
		taken[key] = true
	}
	return losers, nil
}
