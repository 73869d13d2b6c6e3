package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RegisterCreatures creates the creatures that do not exist yet, and returns
// all of them in order.
func (l *League) RegisterCreatures(ctx context.Context, sent []domain.Creature) ([]domain.Creature, error) {
	sent, err := domain.CheckCreatures(sent)
	if err != nil {
		return nil, err
	}
	creatures := make([]domain.Creature, len(sent))
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		owners, err := tx.LockPlayers(ctx, each(sent, func(c domain.Creature) domain.PlayerID { return c.Owner }))
		if err != nil {
			return err
		}
		known, err := tx.Creatures(ctx, each(sent, func(c domain.Creature) string { return c.ID }))
		if err != nil {
			return err
		}

		var created []domain.Creature
		for i, c := range sent {
			if old, found := known[c.ID]; found {
				creatures[i] = old
				continue
			}
			if err := domain.CheckOwner("owner", c.Owner, owners); err != nil {
				return domain.Under(err, "creatures[%d]", i)
			}
			creatures[i], created = c, append(created, c)
		}
		tx.CreateCreatures(ctx, created)
		return nil
	})
	return creatures, err
}

// TransferCreature changes a creature's owner.
func (l *League) TransferCreature(ctx context.Context, transfer domain.Transfer) (creature domain.Creature, err error) {
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		roster, err := tx.LockRoster(ctx, postgres.Roll{Players: []domain.PlayerID{transfer.To, transfer.From}, Creatures: []string{transfer.Creature}})
		if err != nil {
			return err
		}
		if creature, err = transfer.Apply(roster); err != nil {
			return err
		}
		tx.SaveOwner(ctx, creature)
		was := roster.Creatures[creature.ID]
		l.audit(ctx, tx, domain.Act{
			Subject: creature.ID, Players: []domain.PlayerID{was.Owner, creature.Owner}, Before: ownerFacts(was), After: ownerFacts(creature),
		})
		return nil
	})
	return creature, err
}
