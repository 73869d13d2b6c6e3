package postgres

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Tracks returns the tracks that have a best time, by id, which is the cursor.
func (r Reader) Tracks(ctx context.Context, after string, limit int32) ([]domain.Track, error) {
	rows, err := r.q.Tracks(ctx, queries.TracksParams{FromTrack: after, ExceptTrack: after, MaxRows: limit})
	return column(rows, func(row queries.TracksRow) domain.Track { return domain.Track(row) }), err
}

// Track returns the track with an id, or nil if it has no best time.
func (r Reader) Track(ctx context.Context, id string) (*domain.Track, error) {
	rows, err := r.q.Tracks(ctx, queries.TracksParams{FromTrack: id, MaxRows: 1})
	if len(rows) == 0 || rows[0].ID != id {
		return nil, err
	}
	return new(domain.Track(rows[0])), nil
}

// TrackRecords returns the lowest time on each of the tracks that has one, in milliseconds, by the track's id.
func (r Reader) TrackRecords(ctx context.Context, ids []string) (map[string]int32, error) {
	rows, err := r.q.TrackRecords(ctx, ids)
	records := make(map[string]int32, len(rows))
	for _, row := range rows {
		records[row.Track] = row.TimeMs
	}
	return records, err
}

// GuessedSpellings returns up to limit spellings of tracks that the first release stored, whose keys are only guessed.
func (r Reader) GuessedSpellings(ctx context.Context, limit int) ([]string, error) {
	return r.q.GuessedSpellings(ctx, int32(limit))
}

// KeySpellings gives spellings of tracks their true keys.
func (tx *Tx) KeySpellings(ctx context.Context, spellings []string) {
	tx.check(tx.q.KeySpellings(ctx, queries.KeySpellingsParams{Spellings: spellings, Tracks: column(spellings, domain.TrackKey)}))
}
