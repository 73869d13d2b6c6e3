package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const (
	// maxAttempts bounds how often a transaction that lost a race is run.
	maxAttempts     = 10
	rollbackTimeout = 5 * time.Second
	// outboxRowSize keeps one row of the outbox within one batch of the projector.
	outboxRowSize = 500
)

// A txn is a transaction. Its statements that return no rows are not sent at
// once, but travel with the next query or with the commit, where their errors
// also surface. So most writes take two round trips, and :execrows is of no use.
type txn struct {
	*queries.Queries
}

// write runs fn in a transaction. If it loses a race for a unique key, or is
// the victim of a deadlock, it runs again and sees what the winner wrote; so fn
// must be repeatable, and must itself check for what a retry cannot cure.
func (s *Store) write(ctx context.Context, fn func(context.Context, *txn) error) error {
	for attempt := 1; ; attempt++ {
		err := s.attempt(ctx, fn)
		if !lostRace(err) {
			return err
		}
		if attempt == maxAttempts {
			return domain.Unavailable("the record", err)
		}
	}
}

func (s *Store) attempt(ctx context.Context, fn func(context.Context, *txn) error) error {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return translate(err)
	}
	defer conn.Release()
	defer rollBack(ctx, conn.Conn())

	p := &pipeline{store: s, conn: conn.Conn()}
	p.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	if err := fn(ctx, &txn{queries.New(p)}); err != nil {
		return err
	}
	p.queue("COMMIT")
	return translate(p.send(ctx).Close())
}

// rollBack ends a transaction that did not commit, even if ctx was cancelled.
func rollBack(ctx context.Context, conn *pgx.Conn) {
	const idle = 'I'
	if conn.IsClosed() || conn.PgConn().TxStatus() == idle {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), rollbackTimeout)
	defer cancel()
	// If this fails the pool closes the connection, which rolls back too.
	_, _ = conn.Exec(ctx, "ROLLBACK")
}

// touch has the projector look at players again. An urgent change is one that
// may take a player off a board.
func (tx *txn) touch(ctx context.Context, urgent bool, ids ...domain.PlayerID) error {
	for row := range slices.Chunk(int64s(ids), outboxRowSize) {
		if err := tx.Touch(ctx, queries.TouchParams{Players: row, Urgent: urgent}); err != nil {
			return err
		}
	}
	return nil
}

// pipeline is the [queries.DBTX] of a [txn].
type pipeline struct {
	store *Store
	conn  *pgx.Conn
	batch *pgx.Batch
}

func (p *pipeline) queue(sql string, args ...any) {
	if p.batch == nil {
		p.batch = &pgx.Batch{}
	}
	p.batch.Queue(sql, args...)
}

func (p *pipeline) send(ctx context.Context) pgx.BatchResults {
	batch := p.batch
	p.batch = nil
	p.store.statements.Add(float64(batch.Len()))
	return p.conn.SendBatch(ctx, batch)
}

func (p *pipeline) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	p.queue(sql, args...)
	return pgconn.CommandTag{}, nil
}

func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	p.queue(sql, args...)
	earlier := p.batch.Len() - 1
	results := p.send(ctx)
	for range earlier {
		_, _ = results.Exec() // An error sticks to results, and Query returns it.
	}
	rows, err := results.Query() //nolint:sqlclosecheck // The caller closes the rows.
	if err != nil {
		_ = results.Close()
		return nil, translate(err)
	}
	return translatedRows{Rows: rows, batch: results}, nil
}

func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return firstRow(p.Query(ctx, sql, args...))
}

// autocommit is the [queries.DBTX] of statements outside a transaction.
type autocommit struct{ store *Store }

func (a autocommit) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	a.store.statements.Inc()
	tag, err := a.store.pool.Exec(ctx, sql, args...)
	return tag, translate(err)
}

func (a autocommit) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	a.store.statements.Inc()
	rows, err := a.store.pool.Query(ctx, sql, args...) //nolint:sqlclosecheck // The caller closes the rows.
	if err != nil {
		return nil, translate(err)
	}
	return translatedRows{Rows: rows}, nil
}

func (a autocommit) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return firstRow(a.Query(ctx, sql, args...))
}
