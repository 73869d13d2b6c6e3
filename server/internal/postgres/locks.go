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

// StopWriters waits for the transactions that have locked a player, and holds all
// others off until this one ends. It blocks no plain read. Writers wait while it
// waits, so it gives up after a time and reports false, and the transaction goes on.
func (tx *Tx) StopWriters(ctx context.Context, patience time.Duration) (bool, error) {
	p := tx.pipeline
	// This mode keeps no writer out. It first gets rid of autovacuum, which takes a second to give way.
	p.queue("LOCK TABLE players IN SHARE UPDATE EXCLUSIVE MODE")
	p.queue("SAVEPOINT stop_writers")
	tx.LimitLockWaits(ctx, patience)
	p.queue("LOCK TABLE players IN EXCLUSIVE MODE")
	err := p.send(ctx).Close()
	if !Blocked(err) {
		return err == nil, translate(err)
	}
	_, err = p.conn.Exec(ctx, "ROLLBACK TO stop_writers")
	return false, translate(err)
}

// Snapshot runs reads that all see the database as of one instant.
func (s *Store) Snapshot(ctx context.Context, read func(context.Context, Reader) error) error {
	return s.Write(ctx, func(ctx context.Context, tx *Tx) error {
		tx.pipeline.queue("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
		tx.AllowIdling(ctx, time.Minute) // A long read computes between its statements.
		return read(ctx, tx.Reader)
	})
}
