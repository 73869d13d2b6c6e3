package league

import (
	"cmp"
	"context"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RenameCreature gives a creature another name.
func (l *League) RenameCreature(ctx context.Context, id, name string) (creature domain.Creature, err error) {
	name = strings.TrimSpace(name)
	if name == "" {
		return creature, domain.Invalid("name", "a creature's name cannot be blank")
	}
	if err := cmp.Or(domain.CheckID("creature", id), domain.CheckText("name", name, domain.MaxIDLength)); err != nil {
		return creature, err
	}
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		roster, err := tx.LockRoster(ctx, postgres.Roll{Creatures: []string{id}})
		old, found := roster.Creatures[id]
		if !found {
			return cmp.Or(err, domain.NoSuchCreature("creature", id))
		}
		creature = old
		creature.Name = name
		tx.SaveCreatureName(ctx, creature)
		l.audit(ctx, tx, domain.Act{Subject: id, Before: domain.Facts{"name": old.Name}, After: domain.Facts{"name": name}})
		return nil
	})
	return creature, err
}
