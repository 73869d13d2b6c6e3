package postgres

import (
	"context"
	"crypto/ed25519"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Charter is what a league is given when its database is created, and what all
// of its nodes must agree on.
type Charter struct {
	// ID is that of the league's [Identity].
	ID                  string
	FirstSeasonStartsAt time.Time
	SeasonLength        time.Duration
	// ExternalIDSecret keys the hashes of the studio's ids.
	ExternalIDSecret []byte
	// RecordSeed makes the Race Record's key. It is nil while a setting supplies one.
	RecordSeed []byte
}

// KeepCharter stores those parts of a charter that the database lacks, and
// returns the charter that then stands.
func (tx *Tx) KeepCharter(ctx context.Context, c Charter) (Charter, error) {
	tx.check(tx.q.CreateLeague(ctx, queries.CreateLeagueParams{
		ID: c.ID, FirstSeasonStartsAt: c.FirstSeasonStartsAt, SeasonSeconds: int64(c.SeasonLength / time.Second), ExternalIDSecret: c.ExternalIDSecret,
		Address: tx.pipeline.store.address,
	}))
	if c.RecordSeed != nil {
		tx.check(tx.q.KeepRecordSeed(ctx, c.RecordSeed))
	}
	row, err := tx.q.League(ctx)
	return Charter{
		ID: row.ID, FirstSeasonStartsAt: row.FirstSeasonStartsAt, SeasonLength: time.Duration(row.SeasonSeconds) * time.Second,
		ExternalIDSecret: row.ExternalIDSecret, RecordSeed: row.RecordSeed,
	}, err
}

// AddRecordKey lists a key that signs Race Records, unless it is listed already.
func (tx *Tx) AddRecordKey(ctx context.Context, key ed25519.PublicKey) {
	tx.check(tx.q.AddRecordKey(ctx, queries.AddRecordKeyParams{ID: racing.KeyID(key), PublicKey: key}))
}

// RecordKeys returns every key that a node has ever signed with, oldest first.
func (r Reader) RecordKeys(ctx context.Context) ([]ed25519.PublicKey, error) {
	keys, err := r.q.RecordKeys(ctx)
	return column(keys, func(key []byte) ed25519.PublicKey { return key }), err
}

// ReplaceRecordSeed changes the key that is kept for signing Race Records.
func (tx *Tx) ReplaceRecordSeed(ctx context.Context, seed []byte) {
	tx.check(tx.q.ReplaceRecordSeed(ctx, seed))
}
