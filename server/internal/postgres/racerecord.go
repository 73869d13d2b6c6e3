package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// RecordEntries returns pages of creatures' Race Records, oldest first. A
// cursor is an entry's sequence.
func (s *Store) RecordEntries(ctx context.Context, pages []domain.Page[string, int32]) ([][]domain.RecordEntry, error) {
	rows, err := s.read.RecordPages(ctx, queries.RecordPagesParams{Creatures: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, decodeRecordEntry)
}

// BestTimes returns pages of creatures' fastest entries, one for each track. A
// cursor is a track.
func (s *Store) BestTimes(ctx context.Context, pages []domain.Page[string, string]) ([][]domain.RecordEntry, error) {
	rows, err := s.read.BestTimePages(ctx, queries.BestTimePagesParams{Creatures: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.BestTimePagesRow) (int32, domain.RecordEntry, error) {
		return decodeRecordEntry(queries.RecordPagesRow(row))
	})
}

// addRecordEntries extends the records of locked creatures.
func (tx *txn) addRecordEntries(ctx context.Context, entries []domain.RecordEntry) error {
	if len(entries) == 0 {
		return nil
	}
	type entry = domain.RecordEntry
	err := tx.AddRecordEntries(ctx, queries.AddRecordEntriesParams{
		Creatures:  column(entries, func(e entry) string { return e.Says.Creature }),
		Sequences:  column(entries, func(e entry) int32 { return int32(e.Says.Sequence) }),
		Payloads:   column(entries, func(e entry) string { return e.Payload }),
		Signatures: column(entries, func(e entry) []byte { return e.Signature }),
		KeyIds:     column(entries, func(e entry) string { return e.KeyID }),
	})

	var timed queries.KeepBestTimesParams
	for _, e := range entries {
		if s := e.Says; s.Timed() {
			timed.Creatures, timed.Tracks = append(timed.Creatures, s.Creature), append(timed.Tracks, *s.Track)
			timed.TimesMs, timed.Sequences = append(timed.TimesMs, *s.TimeMs), append(timed.Sequences, int32(s.Sequence))
		}
	}
	if len(timed.Creatures) > 0 {
		err = errors.Join(err, tx.KeepBestTimes(ctx, timed))
	}
	return err
}

func decodeRecordEntry(row queries.RecordPagesRow) (int32, domain.RecordEntry, error) {
	stored := row.RecordEntry
	signed := racing.SignedEntry{Payload: stored.Payload, Signature: stored.Signature, KeyID: stored.KeyID}
	says, err := signed.Statement()
	if err != nil {
		err = fmt.Errorf("decode entry %d of creature %q: %w", stored.Sequence, stored.Creature, err)
	}
	return row.Page, domain.RecordEntry{SignedEntry: signed, Says: says}, err
}
