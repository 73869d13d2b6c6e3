package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/specimen"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Creatures returns those of the creatures that exist.
func (s *Store) Creatures(ctx context.Context, ids []string) (map[string]domain.Creature, error) {
	return creaturesByID(s.read.Creatures(ctx, ids))
}

// OwnedCreatures returns pages of players' creatures. A cursor is a creature's id.
func (s *Store) OwnedCreatures(ctx context.Context, pages []domain.Page[domain.PlayerID, string]) ([][]domain.Creature, error) {
	rows, err := s.read.OwnedPages(ctx, queries.OwnedPagesParams{Owners: int64s(lists(pages)), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.OwnedPagesRow) (int32, domain.Creature, error) {
		c, err := decodeCreature(row.Creature)
		return row.Page, c, err
	})
}

// RegisterCreatures creates the creatures that do not exist yet, and returns
// all of them in order.
func (s *Store) RegisterCreatures(ctx context.Context, sent []domain.Creature) ([]domain.Creature, error) {
	sent, err := domain.CheckCreatures(sent)
	if err != nil {
		return nil, err
	}
	creatures := make([]domain.Creature, len(sent))
	err = s.write(ctx, func(ctx context.Context, tx *txn) error {
		owners, err := tx.lockPlayers(ctx, column(sent, func(c domain.Creature) domain.PlayerID { return c.Owner }))
		if err != nil {
			return err
		}
		known, err := creaturesByID(tx.Creatures(ctx, column(sent, creatureID)))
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
		return tx.createCreatures(ctx, created)
	})
	return creatures, err
}

// TransferCreature changes a creature's owner.
func (s *Store) TransferCreature(ctx context.Context, transfer domain.Transfer) (domain.Creature, error) {
	var creature domain.Creature
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		roster, err := tx.lockRoster(ctx, roll{players: []domain.PlayerID{transfer.To, transfer.From}, creatures: []string{transfer.Creature}})
		if err != nil {
			return err
		}
		if creature, err = transfer.Apply(roster); err != nil {
			return err
		}
		return tx.SetOwner(ctx, queries.SetOwnerParams{ID: creature.ID, Owner: int64(creature.Owner)})
	})
	return creature, err
}

func (tx *txn) createCreatures(ctx context.Context, creatures []domain.Creature) error {
	genomes, genomesErr := jsonColumn(creatures, func(c domain.Creature) *specimen.Genome { return c.Genome })
	bodies, bodiesErr := jsonColumn(creatures, func(c domain.Creature) *specimen.Morphology { return c.Morphology })
	if err := errors.Join(genomesErr, bodiesErr); err != nil {
		return err
	}
	return tx.CreateCreatures(ctx, queries.CreateCreaturesParams{
		Ids:     column(creatures, creatureID),
		Names:   column(creatures, func(c domain.Creature) string { return c.Name }),
		Owners:  column(creatures, func(c domain.Creature) int64 { return int64(c.Owner) }),
		Genomes: genomes, Morphologies: bodies,
	})
}

// saveCareers stores the classes and record summaries of locked creatures.
func (tx *txn) saveCareers(ctx context.Context, creatures []domain.Creature) error {
	careers, careersErr := jsonColumn(creatures, func(c domain.Creature) racing.Career { return c.Career })
	records, recordsErr := jsonColumn(creatures, func(c domain.Creature) racing.Record { return c.Record })
	if err := errors.Join(careersErr, recordsErr); err != nil || len(creatures) == 0 {
		return err
	}
	return tx.UpdateCareers(ctx, queries.UpdateCareersParams{Ids: column(creatures, creatureID), Careers: careers, Records: records})
}

func creatureID(c domain.Creature) string { return c.ID }

func creaturesByID(rows []queries.Creature, err error) (map[string]domain.Creature, error) {
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodeCreature, creatureID)
}

func decodeCreature(row queries.Creature) (domain.Creature, error) {
	c := domain.Creature{ID: row.ID, Name: row.Name}
	if row.Owner != nil {
		c.Owner = domain.PlayerID(*row.Owner)
	}
	err := errors.Join(fromJSON(row.Genome, &c.Genome), fromJSON(row.Morphology, &c.Morphology), fromJSON(row.Career, &c.Career), fromJSON(row.Record, &c.Record))
	if err != nil {
		return c, fmt.Errorf("decode creature %q: %w", c.ID, err)
	}
	return c, nil
}
