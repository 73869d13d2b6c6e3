package league

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

const (
	pseudonymsPerReading = 2000
	// maxUnread is how many pseudonyms whose looks are not stored yet a new one is
	// compared with. A job leaves only those that an older node took in the last second.
	maxUnread = 10_000
)

// ReadPseudonyms stores the looks of the pseudonyms that the first release took. Twins keep their names.
func (l *League) ReadPseudonyms(ctx context.Context) error {
	return l.drain(ctx, pseudonymsPerReading, func(ctx context.Context, tx *postgres.Tx) (int, error) {
		players, err := tx.TakeUnreadPseudonyms(ctx, pseudonymsPerReading)
		var looks []postgres.HeldLook
		for _, p := range players {
			if !p.Deleted {
				for _, look := range domain.Looks(p.Pseudonym) {
					looks = append(looks, postgres.HeldLook{Player: p.ID, Look: look, Shared: true})
				}
			}
		}
		tx.AddLooks(ctx, looks)
		return len(players), err
	})
}

// A lookSet holds looks that are known to be taken.
type lookSet map[domain.Look]bool

func (s lookSet) add(looks []domain.Look) {
	for _, look := range looks {
		s[look] = true
	}
}

func (s lookSet) holdsAny(looks []domain.Look) bool {
	return slices.ContainsFunc(looks, func(look domain.Look) bool { return s[look] })
}

// addUnread adds the looks that are not stored yet. It must come before [lookSet.addStored],
// or a pseudonym that the job reads between the two would be missed by both.
func (s lookSet) addUnread(ctx context.Context, tx *postgres.Tx) error {
	unread, err := tx.UnreadPseudonyms(ctx, maxUnread)
	for _, pseudonym := range unread {
		s.add(domain.Looks(pseudonym))
	}
	return err
}

// addStored adds those of the looks that are stored.
func (s lookSet) addStored(ctx context.Context, tx *postgres.Tx, looks []domain.Look) error {
	stored, err := tx.TakenLooks(ctx, looks)
	s.add(stored)
	return err
}

// rename moves a locked player's claim from their old pseudonym to p's, and refuses
// one that is, or looks like, another's. A look that the player has already stays
// theirs, so that one of two twins can change the case of their name.
func rename(ctx context.Context, tx *postgres.Tx, old string, p domain.Player) error {
	if p.Pseudonym == old {
		return nil
	}
	key := domain.FoldName(p.Pseudonym)
	holders, err := tx.PlayersByPseudonym(ctx, []string{key})
	if holder, taken := holders[key]; err != nil || taken && holder.ID != p.ID {
		return cmp.Or(err, domain.PseudonymTaken(p.Pseudonym))
	}

	had, looks := domain.Looks(old), domain.Looks(p.Pseudonym)
	held := each(looks, func(look domain.Look) postgres.HeldLook {
		return postgres.HeldLook{Player: p.ID, Look: look, Shared: slices.Contains(had, look)}
	})
	gained, taken := slices.DeleteFunc(looks, func(look domain.Look) bool { return slices.Contains(had, look) }), lookSet{}
	if err := taken.addUnread(ctx, tx); err != nil {
		return err
	}
	if err := taken.addStored(ctx, tx, gained); err != nil || taken.holdsAny(gained) {
		return cmp.Or(err, domain.LookAlikeTaken(p.Pseudonym))
	}
	tx.DropLooks(ctx, p.ID)
	tx.AddLooks(ctx, held)
	return nil
}
