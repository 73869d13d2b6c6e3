package postgres

import (
	"cmp"
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const (
	// maxAttempts bounds how often a transaction is run after conflicts with others.
	maxAttempts     = 10
	rollbackTimeout = 5 * time.Second
)

// A Tx is a transaction. Its methods that return nothing only queue their
// statements. The queue is sent with the next query or with the commit, and that
// is where its errors show. So a write that locks, decides and stores takes two
// round trips, however many tables it changes.
type Tx struct {
	Reader
	pipeline *pipeline
	feed     []domain.FeedItem
}

// Write runs fn in a transaction, and commits unless it returns an error.
//
// If another transaction takes a unique key first, or the two deadlock, fn runs
// again and sees what the other wrote. So fn must be safe to repeat, and must
// itself refuse a key that is taken for good.
func (s *Store) Write(ctx context.Context, fn func(context.Context, *Tx) error) error {
	for attempt := 1; ; attempt++ {
		err := s.attempt(ctx, fn)
		if !conflicted(err) {
			return s.failures.note(err)
		}
		if attempt == maxAttempts {
			return s.failures.note(unavailable(err))
		}
	}
}

func (s *Store) attempt(ctx context.Context, fn func(context.Context, *Tx) error) error {
	conn, err := s.pool.Acquire(ctx)
	if err != nil {
		return translate(err)
	}
	defer conn.Release()
	defer rollBack(ctx, conn.Conn())

	p := &pipeline{store: s, conn: conn.Conn()}
	p.queue("BEGIN ISOLATION LEVEL READ COMMITTED")
	tx := &Tx{Reader: Reader{queries.New(p)}, pipeline: p}
	if err := fn(ctx, tx); err != nil || p.err != nil {
		return cmp.Or(err, p.err)
	}
	tx.writeFeed(ctx)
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

// check takes the result of queuing a statement, or of encoding its arguments.
// After an error the transaction does not commit.
func (tx *Tx) check(err error) { tx.pipeline.err = cmp.Or(tx.pipeline.err, err) }

// Send sends the queue now, so that a large write need not be held in memory whole.
func (tx *Tx) Send(ctx context.Context) error {
	if tx.pipeline.batch == nil {
		return nil
	}
	return translate(tx.pipeline.send(ctx).Close())
}

// AllowIdling lets the transaction wait on its node for longer than the usual
// limit, as it must while a large batch is rated.
func (tx *Tx) AllowIdling(ctx context.Context, limit time.Duration) {
	tx.check(tx.q.AllowIdling(ctx, limit.Milliseconds()))
}

// pipeline is the [queries.DBTX] of a [Tx].
type pipeline struct {
	store *Store
	conn  *pgx.Conn
	batch *pgx.Batch
	err   error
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
	rows, err := results.Query()
	if err != nil {
		_ = results.Close()
		return nil, translate(err)
	}
	return translatedRows{Rows: rows, batch: results}, nil
}

func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return firstRow(p.Query(ctx, sql, args...))
}
