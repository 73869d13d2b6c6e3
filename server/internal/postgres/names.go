package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Moderations returns what staff have decided about those of the players who have been moderated.
func (r Reader) Moderations(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Moderation, error) {
	rows, err := r.q.Moderations(ctx, int64s(ids))
	found := make(map[domain.PlayerID]domain.Moderation, len(rows))
	for _, row := range rows {
		found[domain.PlayerID(row.Player)] = domain.Moderation{Locked: row.Locked, Barred: row.Barred}
	}
	return found, err
}

// SaveModeration stores what staff have decided about a locked player.
func (tx *Tx) SaveModeration(ctx context.Context, id domain.PlayerID, m domain.Moderation) {
	tx.check(tx.q.SaveModeration(ctx, queries.SaveModerationParams{Player: int64(id), Locked: m.Locked, Barred: m.Barred}))
}

// TakenLooks returns those of the looks that are stored for some player.
func (r Reader) TakenLooks(ctx context.Context, looks []domain.Look) ([]domain.Look, error) {
	taken, err := r.q.TakenLooks(ctx, column(looks, func(look domain.Look) int64 { return int64(look) }))
	return column(taken, func(look int64) domain.Look { return domain.Look(look) }), err
}

// UnreadPseudonyms returns up to limit pseudonyms whose looks are not stored yet.
func (r Reader) UnreadPseudonyms(ctx context.Context, limit int32) ([]string, error) {
	return r.q.UnreadPseudonyms(ctx, limit)
}

// TakeUnreadPseudonyms returns up to limit players whose looks are not stored yet.
// The transaction must store them. Until it ends, no change of their names can commit.
func (tx *Tx) TakeUnreadPseudonyms(ctx context.Context, limit int32) ([]domain.Player, error) {
	ids, err := tx.q.TakeUnreadPseudonyms(ctx, limit)
	return tx.takenPlayers(ctx, ids, err)
}

// takenPlayers reads the players whom a statement took from a queue. As a statement
// of its own, it sees every change that was committed before their rows were taken.
func (tx *Tx) takenPlayers(ctx context.Context, ids []int64, err error) ([]domain.Player, error) {
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	players, err := playersByID(tx.q.Players(ctx, ids))
	return slices.Collect(maps.Values(players)), err
}

// HeldLook is a look of a player's pseudonym.
type HeldLook struct {
	Player domain.PlayerID
	Look   domain.Look
	// Shared lets others have the look too. Without it, a transaction that takes the same look conflicts with this one.
	Shared bool
}

// AddLooks stores the looks of players who have none stored.
func (tx *Tx) AddLooks(ctx context.Context, looks []HeldLook) {
	if len(looks) == 0 {
		return
	}
	tx.check(tx.q.AddLooks(ctx, queries.AddLooksParams{
		Players: column(looks, func(l HeldLook) int64 { return int64(l.Player) }),
		Looks:   column(looks, func(l HeldLook) int64 { return int64(l.Look) }),
		Twins: column(looks, func(l HeldLook) int64 {
			if l.Shared {
				return int64(l.Player)
			}
			return 0
		}),
	}))
}

// DropLooks frees the looks of a locked player's pseudonym.
func (tx *Tx) DropLooks(ctx context.Context, id domain.PlayerID) {
	// This waits for a job that is storing the looks, so that the next statement sees them.
	tx.check(tx.q.DropUnreadPseudonym(ctx, int64(id)))
	tx.check(tx.q.DropLooks(ctx, int64(id)))
}

// SaveCreatureName stores the name of a locked creature.
func (tx *Tx) SaveCreatureName(ctx context.Context, c domain.Creature) {
	tx.check(tx.q.RenameCreature(ctx, queries.RenameCreatureParams{ID: c.ID, Name: c.Name}))
	tx.touchCreatures(ctx, c.ID)
}
