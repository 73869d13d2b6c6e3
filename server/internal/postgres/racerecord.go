package postgres

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// RecordEntries returns pages of creatures' Race Records, oldest first. A
// cursor is an entry's sequence.
func (r Reader) RecordEntries(ctx context.Context, pages []domain.Page[string, int32]) ([][]domain.RecordEntry, error) {
	rows, err := r.q.RecordPages(ctx, queries.RecordPagesParams{Creatures: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, decodeRecordEntry)
}

// BestTimes returns pages of creatures' fastest entries, one for each track. A cursor
// is any spelling of a track. What an entry says is as corrected, and its payload as signed.
func (r Reader) BestTimes(ctx context.Context, pages []domain.Page[string, string]) ([][]domain.RecordEntry, error) {
	rows, err := r.q.BestTimePages(ctx, queries.BestTimePagesParams{Creatures: lists(pages), Afters: column(afters(pages), domain.TrackKey), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.BestTimePagesRow) (int32, domain.RecordEntry, error) {
		page, entry, err := decodeRecordEntry(queries.RecordPagesRow{Page: row.Page, RecordEntry: row.RecordEntry})
		if err != nil || row.Correction == "" {
			return page, entry, err
		}
		correction, err := racing.SignedEntry{Payload: row.Correction}.Correction()
		entry.Says = entry.Says.Corrected(correction.Standing)
		return page, entry, err
	})
}

// addRecordEntries extends the Race Records of locked creatures.
func (tx *Tx) addRecordEntries(ctx context.Context, entries []domain.RecordEntry) {
	if len(entries) == 0 {
		return
	}
	type entry = domain.RecordEntry
	tx.check(tx.q.AddRecordEntries(ctx, queries.AddRecordEntriesParams{
		Creatures:  column(entries, func(e entry) string { return e.Says.Creature }),
		Sequences:  column(entries, func(e entry) int32 { return int32(e.Says.Sequence) }),
		Payloads:   column(entries, func(e entry) string { return e.Payload }),
		Signatures: column(entries, func(e entry) []byte { return e.Signature }),
		KeyIds:     column(entries, func(e entry) string { return e.KeyID }),
	}))

	tx.keepBestTimes(ctx, column(entries, func(e entry) racing.Statement { return e.Says }))
}

func (tx *Tx) keepBestTimes(ctx context.Context, statements []racing.Statement) {
	var timed queries.KeepBestTimesParams
	for _, s := range statements {
		if s.Timed() {
			timed.Creatures, timed.Tracks = append(timed.Creatures, s.Creature), append(timed.Tracks, *s.Track)
			timed.TimesMs, timed.Sequences = append(timed.TimesMs, *s.TimeMs), append(timed.Sequences, int32(s.Sequence))
		}
	}
	if len(timed.Creatures) == 0 {
		return
	}
	keys := map[string]string{}
	for _, spelling := range timed.Tracks {
		if _, seen := keys[spelling]; !seen {
			keys[spelling], timed.Spellings = domain.TrackKey(spelling), append(timed.Spellings, spelling)
		}
	}
	// Two writers meet new tracks in the same order, so that they do not deadlock.
	slices.SortStableFunc(timed.Spellings, func(a, b string) int { return strings.Compare(keys[a], keys[b]) })
	timed.SpelledTracks = column(timed.Spellings, func(spelling string) string { return keys[spelling] })
	tx.check(tx.q.KeepBestTimes(ctx, timed))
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
