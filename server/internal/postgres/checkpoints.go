package postgres

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// CheckpointBefore returns the place of the last checkpoint before another, and
// a recount that has its tallies. Without one, that is place 0 and an empty league.
func (r Reader) CheckpointBefore(ctx context.Context, place int64) (int64, *recount.Recount, error) {
	start := recount.New()
	row, found, err := optional(r.q.CheckpointBefore(ctx, place))
	if found {
		err = fromJSON(row.Tallies, &start.Tallies)
	}
	return row.Place, start, err
}

// NextCheckpoint finds the place that lies so many races past the last checkpoint.
func (r Reader) NextCheckpoint(ctx context.Context, races int) (place int64, found bool, err error) {
	return optional(r.q.NextCheckpoint(ctx, int64(races-1)))
}

// Checkpointed returns the pilots and creatures that have a row in one checkpoint.
func (r Reader) Checkpointed(ctx context.Context, place int64) ([]domain.PlayerID, []string, error) {
	pilots, pilotsErr := r.q.CheckpointPilotIDs(ctx, place)
	creatures, creaturesErr := r.q.CheckpointCreatureIDs(ctx, place)
	return playerIDs(pilots), creatures, cmp.Or(pilotsErr, creaturesErr)
}

// CheckpointLicenses returns the licenses that those of the pilots who had raced held at a checkpoint.
func (r Reader) CheckpointLicenses(ctx context.Context, place int64, ids []domain.PlayerID) (map[domain.PlayerID]racing.License, error) {
	rows, err := r.q.CheckpointLicenses(ctx, queries.CheckpointLicensesParams{Place: place, Players: int64s(ids)})
	licenses := make(map[domain.PlayerID]racing.License, len(rows))
	for _, row := range rows {
		license, err := racing.UnpackLicense(row.License)
		if err != nil {
			return nil, fmt.Errorf("decode a license of the checkpoint at %d: %w", place, err)
		}
		licenses[domain.PlayerID(row.Player)] = license
	}
	return licenses, err
}

// CheckpointMounts is [Reader.CheckpointLicenses] for creatures.
func (r Reader) CheckpointMounts(ctx context.Context, place int64, ids []string) (map[string]recount.Mount, error) {
	rows, err := r.q.CheckpointCreatures(ctx, queries.CheckpointCreaturesParams{Place: place, Creatures: ids})
	return mountsByID(column(rows, func(row queries.CheckpointCreaturesRow) queries.CareersRow { return queries.CareersRow(row) }), err)
}

// AddCheckpoint stores a recount that began at the last checkpoint and has reached a place.
func (tx *Tx) AddCheckpoint(ctx context.Context, place int64, r *recount.Recount) {
	tx.check(tx.q.AddCheckpoint(ctx, queries.AddCheckpointParams{Place: place, Tallies: tx.toJSON(r.Tallies)}))
	for ids := range slices.Chunk(slices.Collect(maps.Keys(r.Licenses)), rowsPerStatement) {
		tx.check(tx.q.AddCheckpointLicenses(ctx, queries.AddCheckpointLicensesParams{
			Place: place, Players: int64s(ids), Licenses: column(ids, func(id domain.PlayerID) []byte { return r.Licenses[id].Pack() }),
		}))
	}
	for ids := range slices.Chunk(slices.Collect(maps.Keys(r.Mounts)), rowsPerStatement) {
		tx.check(tx.q.AddCheckpointCreatures(ctx, queries.AddCheckpointCreaturesParams{
			Place: place, Creatures: ids,
			Careers: jsonColumn(tx, ids, func(id string) racing.Career { return r.Mounts[id].Career }),
			Records: jsonColumn(tx, ids, func(id string) racing.Record { return r.Mounts[id].Record }),
		}))
	}
}

// DeleteCheckpointsFrom deletes the checkpoints that follow from the race at a place.
func (tx *Tx) DeleteCheckpointsFrom(ctx context.Context, place int64) {
	tx.check(tx.q.DeleteCheckpointsFrom(ctx, place))
}
