package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/specimen"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// Creatures returns those of the creatures that exist.
func (r Reader) Creatures(ctx context.Context, ids []string) (map[string]domain.Creature, error) {
	return creaturesByID(r.q.Creatures(ctx, ids))
}

// OwnedCreatures returns pages of players' creatures. A cursor is a creature's id.
func (r Reader) OwnedCreatures(ctx context.Context, pages []domain.Page[domain.PlayerID, string]) ([][]domain.Creature, error) {
	rows, err := r.q.OwnedPages(ctx, queries.OwnedPagesParams{Owners: int64s(lists(pages)), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.OwnedPagesRow) (int32, domain.Creature, error) {
		c, err := decodeCreature(row.Creature)
		return row.Page, c, err
	})
}

// Mounts returns the part of each creature that follows from its results.
func (r Reader) Mounts(ctx context.Context, ids []string) (map[string]recount.Mount, error) {
	return mountsByID(r.q.Careers(ctx, ids))
}

// RiddenCreatures returns every creature that has a Race Record.
func (r Reader) RiddenCreatures(ctx context.Context) ([]string, error) {
	return r.q.RiddenCreatureIDs(ctx)
}

// CreateCreatures stores new creatures, whose owners are locked.
func (tx *Tx) CreateCreatures(ctx context.Context, creatures []domain.Creature) {
	tx.check(tx.q.CreateCreatures(ctx, queries.CreateCreaturesParams{
		Ids:          column(creatures, creatureID),
		Names:        column(creatures, func(c domain.Creature) string { return c.Name }),
		Owners:       column(creatures, func(c domain.Creature) int64 { return int64(c.Owner) }),
		Genomes:      jsonColumn(tx, creatures, func(c domain.Creature) *specimen.Genome { return c.Genome }),
		Morphologies: jsonColumn(tx, creatures, func(c domain.Creature) *specimen.Morphology { return c.Morphology }),
	}))
}

// SaveOwner stores the owner of a locked creature.
func (tx *Tx) SaveOwner(ctx context.Context, c domain.Creature) {
	tx.check(tx.q.SetOwner(ctx, queries.SetOwnerParams{ID: c.ID, Owner: int64(c.Owner)}))
}

// SaveCareers stores the classes, the wins and the Race Record summaries of locked creatures.
func (tx *Tx) SaveCareers(ctx context.Context, creatures []domain.Creature) {
	if len(creatures) == 0 {
		return
	}
	tx.check(tx.q.UpdateCareers(ctx, queries.UpdateCareersParams{
		Ids:        column(creatures, creatureID),
		Careers:    jsonColumn(tx, creatures, func(c domain.Creature) racing.Career { return c.Career }),
		Records:    jsonColumn(tx, creatures, func(c domain.Creature) racing.Record { return c.Record }),
		WinSeasons: column(creatures, func(c domain.Creature) int32 { return int32(c.Wins.Season) }),
		SeasonWins: column(creatures, func(c domain.Creature) int32 { return int32(c.Wins.Count) }),
	}))
}

func creatureID(c domain.Creature) string { return c.ID }

func creaturesByID(rows []queries.Creature, err error) (map[string]domain.Creature, error) {
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodeCreature, creatureID)
}

func decodeCreature(row queries.Creature) (domain.Creature, error) {
	c := domain.Creature{ID: row.ID, Name: row.Name, Wins: domain.SeasonWins{Season: int(row.WinSeason), Count: int(row.SeasonWins)}}
	if row.Owner != nil {
		c.Owner = domain.PlayerID(*row.Owner)
	}
	err := errors.Join(fromJSON(row.Genome, &c.Genome), fromJSON(row.Morphology, &c.Morphology), fromJSON(row.Career, &c.Career), fromJSON(row.Record, &c.Record))
	if err != nil {
		return c, fmt.Errorf("decode creature %q: %w", c.ID, err)
	}
	return c, nil
}

func mountsByID(rows []queries.CareersRow, err error) (map[string]recount.Mount, error) {
	mounts := make(map[string]recount.Mount, len(rows))
	for _, row := range rows {
		c, err := decodeCreature(queries.Creature{ID: row.ID, Career: row.Career, Record: row.Record})
		if err != nil {
			return nil, err
		}
		mounts[c.ID] = recount.Mount{Career: c.Career, Record: c.Record}
	}
	return mounts, err
}
