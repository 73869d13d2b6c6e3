package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// LimitLockWaits makes the transaction fail if it waits this long for any one
// lock. [Blocked] recognizes that error.
func (tx *Tx) LimitLockWaits(ctx context.Context, limit time.Duration) {
	tx.check(tx.q.LimitLockWaits(ctx, limit.Milliseconds()))
}

// Blocked reports whether a transaction gave up waiting for a lock.
func Blocked(err error) bool {
	const lockNotAvailable = "55P03"
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && e.Code == lockNotAvailable
}
