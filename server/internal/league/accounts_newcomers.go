package league

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// maxPseudonymDraws ends the search for a free generated pseudonym. There are
// 16.7 million of those, and this many draws find one until 15 million are taken.
const maxPseudonymDraws = 200

// A newcomer is a player who is about to be stored.
type newcomer struct {
	postgres.Newcomer
	// field is the input to name in the error if the pseudonym is taken.
	field string
}

// createPlayers stores newcomers, as guests unless guestSeenAt is nil.
func createPlayers(ctx context.Context, tx *postgres.Tx, newcomers []newcomer, guestSeenAt *time.Time) error {
	if len(newcomers) == 0 {
		return nil
	}
	if err := claimPseudonyms(ctx, tx, newcomers); err != nil {
		return err
	}
	tx.CreatePlayers(ctx, each(newcomers, func(n newcomer) postgres.Newcomer { return n.Newcomer }), guestSeenAt)
	return nil
}

// claimPseudonyms refuses a chosen pseudonym that is taken, and draws a free
// one for each newcomer who chose none.
func claimPseudonyms(ctx context.Context, tx *postgres.Tx, newcomers []newcomer) error {
	var chosen, unnamed []newcomer
	for _, n := range newcomers {
		if n.Pseudonym == "" {
			unnamed = append(unnamed, n)
		} else {
			chosen = append(chosen, n)
		}
	}

	taken := map[string]bool{}
	refused, err := claim(ctx, tx, chosen, taken)
	if len(refused) > 0 {
		return domain.Under(domain.PseudonymTaken(refused[0].Pseudonym), "%s", refused[0].field)
	}
	for draw := 0; err == nil && len(unnamed) > 0; draw++ {
		if draw == maxPseudonymDraws {
			return errors.New("no generated pseudonym is free")
		}
		for _, n := range unnamed {
			n.Pseudonym = domain.NewPseudonym()
		}
		unnamed, err = claim(ctx, tx, unnamed, taken)
	}
	return err
}

// claim adds the newcomers' pseudonyms to taken, and returns those newcomers
// whose pseudonym was in it already, or in the database.
func claim(ctx context.Context, tx *postgres.Tx, newcomers []newcomer, taken map[string]bool) (refused []newcomer, err error) {
	if len(newcomers) == 0 {
		return nil, nil
	}
	keys := each(newcomers, func(n newcomer) string { return domain.FoldName(n.Pseudonym) })
	holders, err := tx.PlayersByPseudonym(ctx, keys)
	if err != nil {
		return nil, err
	}
	for key, holder := range holders {
		// The holder may be this very registration, sent twice at once. That is no
		// reason to refuse: the insert will conflict, and the next attempt finds the account.
		same := func(n newcomer) bool { return n.ExternalID != "" && n.ExternalID == holder.ExternalID }
		taken[key] = !slices.ContainsFunc(newcomers, same)
	}
	for i, key := range keys {
		if taken[key] {
			refused = append(refused, newcomers[i])
		}
		taken[key] = true
	}
	return refused, nil
}
