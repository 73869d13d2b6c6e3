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

var errNoFreePseudonym = errors.New("no generated pseudonym is free")

// A newcomer is a player who is about to be stored.
type newcomer struct {
	postgres.Newcomer
	// field is the input to name in the error if the pseudonym is taken.
	field string
	// onLookAlike, unless nil, takes the error for a pseudonym that only looks
	// like another's, and the newcomer gets a generated one.
	onLookAlike func(error)
}

// createPlayers stores newcomers, as guests unless guestSeenAt is nil.
func createPlayers(ctx context.Context, tx *postgres.Tx, newcomers []newcomer, guestSeenAt *time.Time) error {
	if len(newcomers) == 0 {
		return nil
	}
	var chosen, unnamed []newcomer
	for _, n := range newcomers {
		if n.Pseudonym == "" {
			unnamed = append(unnamed, n)
		} else {
			chosen = append(chosen, n)
		}
	}
	c := claims{tx: tx, keys: map[string]bool{}, looks: lookSet{}}
	lookAlikes, err := c.chosen(ctx, chosen)
	if err != nil {
		return err
	}
	if err := c.draw(ctx, append(unnamed, lookAlikes...)); err != nil {
		return err
	}
	tx.CreatePlayers(ctx, each(newcomers, func(n newcomer) postgres.Newcomer { return n.Newcomer }), guestSeenAt)
	tx.AddLooks(ctx, c.held)
	return nil
}

// claims holds the pseudonyms that are taken, in the database or by an earlier newcomer of the same batch.
type claims struct {
	tx    *postgres.Tx
	keys  map[string]bool
	looks lookSet
	// held is the looks that newcomers have claimed.
	held []postgres.HeldLook
}

// chosen claims the pseudonyms that newcomers chose, and returns those newcomers who are to get a generated one instead.
func (c *claims) chosen(ctx context.Context, newcomers []newcomer) ([]newcomer, error) {
	if len(newcomers) == 0 {
		return nil, nil
	}
	if err := c.looks.addUnread(ctx, c.tx); err != nil {
		return nil, err
	}
	taken, lookAlikes, err := c.claim(ctx, newcomers)
	if len(taken) > 0 {
		return nil, domain.Under(domain.PseudonymTaken(taken[0].Pseudonym), "%s", taken[0].field)
	}
	for _, n := range lookAlikes {
		refusal := domain.LookAlikeTaken(n.Pseudonym)
		if n.onLookAlike == nil {
			return nil, domain.Under(refusal, "%s", n.field)
		}
		n.onLookAlike(refusal)
	}
	return lookAlikes, err
}

// draw gives each newcomer a generated pseudonym that is free.
func (c *claims) draw(ctx context.Context, unnamed []newcomer) error {
	for draw := 0; len(unnamed) > 0; draw++ {
		if draw == maxPseudonymDraws {
			return errNoFreePseudonym
		}
		for _, n := range unnamed {
			n.Pseudonym = domain.NewPseudonym()
		}
		taken, lookAlikes, err := c.claim(ctx, unnamed)
		if err != nil {
			return err
		}
		unnamed = slices.Concat(taken, lookAlikes)
	}
	return nil
}

// claim takes the newcomers' pseudonyms, and returns those newcomers whose
// pseudonym is another's, and those whose pseudonym only looks like another's.
func (c *claims) claim(ctx context.Context, newcomers []newcomer) (taken, lookAlikes []newcomer, err error) {
	keys := each(newcomers, func(n newcomer) string { return domain.FoldName(n.Pseudonym) })
	looks := each(newcomers, func(n newcomer) []domain.Look { return domain.Looks(n.Pseudonym) })
	holders, err := c.tx.PlayersByPseudonym(ctx, keys)
	if err != nil {
		return nil, nil, err
	}
	if err := c.looks.addStored(ctx, c.tx, slices.Concat(looks...)); err != nil {
		return nil, nil, err
	}
	for key, holder := range holders {
		// The holder may be this very registration, sent twice at once. That is no
		// reason to refuse: the insert will conflict, and the next attempt finds the account.
		same := func(n newcomer) bool { return n.ExternalID != "" && n.ExternalID == holder.ExternalID }
		c.keys[key] = !slices.ContainsFunc(newcomers, same)
	}
	for i, n := range newcomers {
		switch {
		case c.keys[keys[i]]:
			taken = append(taken, n)
		case c.looks.holdsAny(looks[i]):
			lookAlikes = append(lookAlikes, n)
		default:
			c.keys[keys[i]] = true
			c.looks.add(looks[i])
			for _, look := range looks[i] {
				c.held = append(c.held, postgres.HeldLook{Player: n.ID, Look: look})
			}
		}
	}
	return taken, lookAlikes, nil
}
