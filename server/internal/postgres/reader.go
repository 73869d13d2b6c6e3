package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// A Reader reads rows, and has no method that locks or changes one.
type Reader struct{ q *queries.Queries }

// readOnly is the [queries.DBTX] of statements outside a transaction.
type readOnly struct{ store *Store }

func (readOnly) Exec(context.Context, string, ...any) (pgconn.CommandTag, error) {
	return pgconn.CommandTag{}, errors.New("a write needs a transaction")
}

func (r readOnly) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	r.store.statements.Inc()
	rows, err := r.store.pool.Query(ctx, sql, args...)
	if err != nil {
		return nil, r.store.failures.note(translate(err))
	}
	return translatedRows{Rows: rows, failures: r.store.failures}, nil
}

func (r readOnly) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return firstRow(r.Query(ctx, sql, args...))
}
