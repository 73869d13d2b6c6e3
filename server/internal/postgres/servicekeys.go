package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// ServiceKeys returns the keys that are not revoked, oldest first.
func (r Reader) ServiceKeys(ctx context.Context) ([]domain.Key, error) {
	rows, err := r.q.ServiceKeys(ctx)
	return column(rows, decodeServiceKey), err
}

// ServiceKeysByHash returns the keys that are not revoked, by the hash of their secret.
func (r Reader) ServiceKeysByHash(ctx context.Context) (map[string]domain.Key, error) {
	rows, err := r.q.ServiceKeys(ctx)
	keys := make(map[string]domain.Key, len(rows))
	for _, row := range rows {
		keys[string(row.Hash)] = decodeServiceKey(row)
	}
	return keys, err
}

// ServiceKey finds a key by its id, revoked or not.
func (r Reader) ServiceKey(ctx context.Context, id string) (_ domain.Key, found bool, _ error) {
	row, found, err := optional(r.q.ServiceKey(ctx, id))
	return decodeServiceKey(row), found, err
}

// LockServiceKeys keeps every other transaction from changing a key until this one ends.
func (tx *Tx) LockServiceKeys() {
	tx.pipeline.queue("LOCK TABLE service_keys IN SHARE ROW EXCLUSIVE MODE")
}

// CreateServiceKey stores a key with the hash of its secret.
func (tx *Tx) CreateServiceKey(ctx context.Context, key domain.Key, hash []byte) {
	tx.check(tx.q.CreateServiceKey(ctx, queries.CreateServiceKeyParams{
		ID: key.ID, Name: key.Name, Hash: hash, CreatedAt: *key.CreatedAt, ExpiresAt: key.ExpiresAt,
		Scopes: column(key.Scopes, func(s domain.Scope) string { return string(s) }),
	}))
}

// RevokeServiceKeys ends keys.
func (tx *Tx) RevokeServiceKeys(ctx context.Context, now time.Time, keys ...domain.Key) {
	tx.check(tx.q.RevokeServiceKeys(ctx, queries.RevokeServiceKeysParams{Now: now, Ids: column(keys, func(k domain.Key) string { return k.ID })}))
}

// NoteServiceKeyUse stores when a key was last used.
func (tx *Tx) NoteServiceKeyUse(ctx context.Context, id string, at time.Time) {
	tx.check(tx.q.NoteServiceKeyUse(ctx, queries.NoteServiceKeyUseParams{ID: id, At: at}))
}

func decodeServiceKey(row queries.ServiceKey) domain.Key {
	return domain.Key{
		ID: row.ID, Name: row.Name, Scopes: column(row.Scopes, func(s string) domain.Scope { return domain.Scope(s) }),
		CreatedAt: &row.CreatedAt, ExpiresAt: row.ExpiresAt, LastUsedAt: row.LastUsedAt, RevokedAt: row.RevokedAt,
	}
}
