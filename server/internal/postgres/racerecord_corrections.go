package postgres

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// RecordCorrections returns pages of creatures' signed corrections, oldest
// first. A cursor is a correction's sequence.
func (r Reader) RecordCorrections(ctx context.Context, pages []domain.Page[string, int32]) ([][]domain.RecordCorrection, error) {
	rows, err := r.q.RecordCorrectionPages(ctx, queries.RecordCorrectionPagesParams{Creatures: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.RecordCorrectionPagesRow) (int32, domain.RecordCorrection, error) {
		c, err := decodeRecordCorrection(row.RecordCorrection)
		return row.Page, c, err
	})
}

// LastRecordCorrections returns the newest signed correction of each creature that has one.
func (r Reader) LastRecordCorrections(ctx context.Context, creatures []string) (map[string]domain.RecordCorrection, error) {
	rows, err := r.q.LastRecordCorrections(ctx, creatures)
	if err != nil {
		return nil, err
	}
	stored := column(rows, func(row queries.LastRecordCorrectionsRow) queries.RecordCorrection { return row.RecordCorrection })
	return keyed(stored, decodeRecordCorrection, func(c domain.RecordCorrection) string { return c.Says.Creature })
}

// AddRecordCorrections extends creatures' chains of corrections.
func (tx *Tx) AddRecordCorrections(ctx context.Context, corrections []domain.RecordCorrection) {
	type correction = domain.RecordCorrection
	tx.check(tx.q.AddRecordCorrections(ctx, queries.AddRecordCorrectionsParams{
		Creatures:  column(corrections, func(c correction) string { return c.Says.Creature }),
		Sequences:  column(corrections, func(c correction) int32 { return int32(c.Says.Sequence) }),
		Entries:    column(corrections, func(c correction) int32 { return int32(c.Says.Entry) }),
		Payloads:   column(corrections, func(c correction) string { return c.Payload }),
		Signatures: column(corrections, func(c correction) []byte { return c.Signature }),
		KeyIds:     column(corrections, func(c correction) string { return c.KeyID }),
	}))
}

// ReplaceBestTimes stores the best times that a correction leaves creatures with, and
// passes all those creatures to the projector.
func (tx *Tx) ReplaceBestTimes(ctx context.Context, records map[string]*recount.Record) {
	var outdated queries.DeleteBestTimesParams
	var best []racing.Statement
	for creature, record := range records {
		for track, fastest := range record.Best {
			outdated.Creatures, outdated.Tracks = append(outdated.Creatures, creature), append(outdated.Tracks, track)
			if fastest != nil {
				best = append(best, *fastest)
			}
		}
	}
	tx.check(tx.q.DeleteBestTimes(ctx, outdated))
	tx.keepBestTimes(ctx, best)
	tx.touchCreatures(ctx, slices.Collect(maps.Keys(records))...)
}

func decodeRecordCorrection(row queries.RecordCorrection) (domain.RecordCorrection, error) {
	signed := racing.SignedEntry{Payload: row.Payload, Signature: row.Signature, KeyID: row.KeyID}
	says, err := signed.Correction()
	if err != nil {
		err = fmt.Errorf("decode correction %d of creature %q: %w", row.Sequence, row.Creature, err)
	}
	return domain.RecordCorrection{SignedEntry: signed, Says: says}, err
}
