package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// outboxRowsPerBatch bounds what one poll reads of a long outbox.
const outboxRowsPerBatch = 250

// A Projection is the database as the boards need it. Its statements are mostly
// polls, and are left out of the count of statements.
type Projection struct {
	roster
	// polls and leases are apart from the store's pool. The boards stop when their polls
	// go unanswered or nobody projects, so neither may queue behind requests.
	polls, leases *pgxpool.Pool
}

// OpenProjection returns the boards' view of the store. Close it before the store.
func (s *Store) OpenProjection(ctx context.Context) (*Projection, error) {
	polls, err := pgxpool.NewWithConfig(ctx, s.sidePool(1))
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	cfg := s.sidePool(2)
	// One of the two runs nothing until a lease is won, and may have been lost long before.
	cfg.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return true }
	leases, err := pgxpool.NewWithConfig(ctx, cfg)
	if err != nil {
		polls.Close()
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return &Projection{roster{queries.New(s.pool)}, polls, leases}, nil
}

// Close closes the projection's own connections.
func (p *Projection) Close() {
	p.polls.Close()
	p.leases.Close()
}

// Progress implements [leaderboard.Record].
func (p *Projection) Progress(ctx context.Context) (leaderboard.Progress, error) {
	row, err := queries.New(p.polls).Progress(ctx)
	return leaderboard.Progress{
		Batch: row.Batch, Oldest: row.Oldest, Newest: row.Newest,
		Lag:       time.Duration(row.LagSeconds * float64(time.Second)),
		UrgentLag: time.Duration(row.UrgentLagSeconds * float64(time.Second)),
	}, translatePoll(err)
}

// MarquesWithQuestions implements [leaderboard.Record].
func (p *Projection) MarquesWithQuestions(ctx context.Context, least int) ([]string, error) {
	ids, err := queries.New(p.polls).MarquesWithQuestions(ctx, int32(least))
	slices.Sort(ids)
	return ids, translatePoll(err)
}

// translatePoll is translate, and also marks the errors of a server that is
// stopping, stopped or starting.
func translatePoll(err error) error {
	const adminShutdown, crashShutdown, cannotConnectNow = "57P01", "57P02", "57P03"
	// The node closes its own sockets when it loses the server. The next poll tells why.
	hungUp := []error{net.ErrClosed, syscall.ECONNREFUSED, syscall.ENOENT, syscall.ECONNRESET, syscall.EPIPE, io.EOF, io.ErrUnexpectedEOF}

	down := slices.ContainsFunc(hungUp, func(target error) bool { return errors.Is(err, target) })
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		down = e.Code == adminShutdown || e.Code == crashShutdown || e.Code == cannotConnectNow
	}
	// Of several hosts, one may refuse while another, which could be the primary, does not answer.
	unheard := []error{context.DeadlineExceeded, os.ErrDeadlineExceeded, syscall.EHOSTUNREACH, syscall.ENETUNREACH}
	if down && !slices.ContainsFunc(unheard, func(target error) bool { return errors.Is(err, target) }) {
		err = fmt.Errorf("%w: %w", leaderboard.ErrDatabaseDown, err)
	}
	return translate(err)
}

// Lead implements [leaderboard.Record].
func (p *Projection) Lead(ctx context.Context) (leaderboard.Lease, bool, error) {
	// Both connections come first, since the lock would lapse during a wait for the second.
	loading, err := p.leases.Acquire(ctx)
	if err != nil {
		return nil, false, translate(err)
	}
	defer loading.Release()
	locking, err := p.leases.Acquire(ctx)
	if err != nil {
		return nil, false, translate(err)
	}
	defer locking.Release()

	if leads, err := queries.New(locking).TryToLead(ctx); !leads {
		return nil, false, translate(err)
	}
	l := &lease{}
	l.locked, l.read = l.keep(locking), l.keep(loading)
	return l, true, nil
}

// lease has connections of its own, so that no crowd of writers can hold the
// projector up. Players are loaded on a second one: a session that is stuck
// sending many rows to a frozen node is not idle, and would keep the lock.
type lease struct {
	roster
	// locked runs in the session that holds the advisory lock.
	locked *queries.Queries
	conns  []*pgx.Conn
	start  startMover
}

// keep takes a connection out of its pool for good, so releasing it there does nothing.
func (l *lease) keep(pooled *pgxpool.Conn) *queries.Queries {
	conn := pooled.Hijack()
	l.conns = append(l.conns, conn)
	return queries.New(conn)
}

func (l *lease) Batch(ctx context.Context) (int64, error) {
	return l.locked.Batch(ctx)
}

func (l *lease) Pending(ctx context.Context, players int) (leaderboard.Pending, error) {
	if err := l.start.move(ctx, l.locked); err != nil {
		return leaderboard.Pending{}, err
	}
	rows, err := l.locked.PendingOutbox(ctx, queries.PendingOutboxParams{Players: int64(players), Creatures: creaturesPerRow, MaxRows: outboxRowsPerBatch})
	var pending leaderboard.Pending
	for _, row := range rows {
		pending.Rows = append(pending.Rows, row.ID)
		pending.Players = append(pending.Players, playerIDs(row.Players)...)
		pending.Creatures = append(pending.Creatures, row.Creatures...)
	}
	pending.More = len(rows) >= outboxRowsPerBatch || len(pending.Players) >= players || len(pending.Creatures) >= creaturesPerRow
	return pending, err
}

func (l *lease) Commit(ctx context.Context, batch int64, rows []int64) error {
	return l.locked.CommitBatch(ctx, queries.CommitBatchParams{Batch: batch, Rows: rows})
}

func (l *lease) Release() {
	ctx, cancel := context.WithTimeout(context.Background(), rollbackTimeout)
	defer cancel()
	for _, conn := range l.conns {
		_ = conn.Close(ctx) // The socket closes even so, and the lock goes with it.
	}
}

type roster struct{ read *queries.Queries }

func (r roster) PlayersByID(ctx context.Context, ids []domain.PlayerID) ([]domain.Player, error) {
	return decodePlayers(r.read.Players(ctx, int64s(ids)))
}

func (r roster) PlayersAfter(ctx context.Context, after domain.PlayerID, limit int) ([]domain.Player, error) {
	return decodePlayers(r.read.PlayersAfter(ctx, queries.PlayersAfterParams{After: int64(after), MaxRows: int32(limit)}))
}

func decodePlayers(rows []queries.Player, err error) ([]domain.Player, error) {
	if err != nil {
		return nil, translate(err)
	}
	players := make([]domain.Player, len(rows))
	for i, row := range rows {
		if players[i], err = decodePlayer(row); err != nil {
			return nil, err
		}
	}
	return players, nil
}
