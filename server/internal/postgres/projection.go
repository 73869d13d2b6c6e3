package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// outboxRowsPerBatch bounds what one poll reads of a long outbox.
const outboxRowsPerBatch = 250

// Projection returns the database as the boards need it. Its statements are
// mostly polls, and are left out of the count of statements.
func (s *Store) Projection() leaderboard.Record {
	return projection{roster{queries.New(s.pool)}, s.pool}
}

type projection struct {
	roster
	pool *pgxpool.Pool
}

func (p projection) Progress(ctx context.Context) (leaderboard.Progress, error) {
	row, err := p.read.Progress(ctx)
	return leaderboard.Progress{
		Batch: row.Batch, Oldest: row.Oldest, Newest: row.Newest,
		Lag:       time.Duration(row.LagSeconds * float64(time.Second)),
		UrgentLag: time.Duration(row.UrgentLagSeconds * float64(time.Second)),
	}, translate(err)
}

func (p projection) Lead(ctx context.Context) (leaderboard.Lease, bool, error) {
	locking, err := p.pool.Acquire(ctx)
	if err != nil {
		return nil, false, translate(err)
	}
	if leads, err := queries.New(locking).TryToLead(ctx); !leads {
		locking.Release()
		return nil, false, translate(err)
	}
	l := &lease{}
	l.locked = l.keep(locking)

	loading, err := p.pool.Acquire(ctx)
	if err != nil {
		l.Release()
		return nil, false, translate(err)
	}
	l.read = l.keep(loading)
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
}

// keep takes a connection out of the pool until the lease is released.
func (l *lease) keep(pooled *pgxpool.Conn) *queries.Queries {
	conn := pooled.Hijack()
	l.conns = append(l.conns, conn)
	return queries.New(conn)
}

func (l *lease) Batch(ctx context.Context) (int64, error) {
	return l.locked.Batch(ctx)
}

func (l *lease) Pending(ctx context.Context, players int) (leaderboard.Pending, error) {
	rows, err := l.locked.PendingOutbox(ctx, queries.PendingOutboxParams{Players: int64(players), MaxRows: outboxRowsPerBatch})
	var pending leaderboard.Pending
	for _, row := range rows {
		pending.Rows = append(pending.Rows, row.ID)
		for _, id := range row.Players {
			pending.Players = append(pending.Players, domain.PlayerID(id))
		}
	}
	pending.More = len(rows) >= outboxRowsPerBatch || len(pending.Players) >= players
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
