// Package postgres holds Pitboard's transactions, locks and rows. It decides
// nothing: the package league says what to read, lock and store.
//
// A [Reader] reads, and a [Tx] also locks and writes. Locks are taken in one
// order: players, then creatures, then races or questions, each by id. The SQL is
// in the queries folder, from which sqlc generates the package of that name.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/pitboard/pitboard/migrations"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// defaultPoolSize applies unless the URL sets pool_max_conns.
const defaultPoolSize = 16

// sessionSettings suit statements that all find a few rows by key. Planning
// them afresh would cost more than running them, and a plan that is kept must
// not scan a table that was small when the plan was made. The timeout frees
// the rows that a paused node has locked.
const sessionSettings = `
	SET plan_cache_mode = force_generic_plan;
	SET enable_seqscan = off;
	SET jit = off;
	SET idle_in_transaction_session_timeout = '10s'`

// Config says which database a [Store] uses.
type Config struct {
	URL     string
	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// Store is one league's database. It is safe for concurrent use.
type Store struct {
	// Reader runs each statement by itself, outside any transaction.
	Reader
	pool       *pgxpool.Pool
	statements prometheus.Counter
}

// Open connects to the database, and migrates it.
func Open(ctx context.Context, cfg Config) (*Store, error) {
	pool, err := connect(ctx, cfg.URL)
	if err != nil {
		return nil, err
	}
	if err := migrate(ctx, pool, cfg.Log); err != nil {
		pool.Close()
		return nil, err
	}
	s := &Store{pool: pool, statements: promauto.With(cfg.Metrics).NewCounter(prometheus.CounterOpts{
		Name: "pitboard_sql_statements_total", Help: "SQL statements sent for requests and background jobs.",
	})}
	s.Reader = Reader{queries.New(readOnly{s})}
	return s, nil
}

// Close closes the connections, once all are back in the pool.
func (s *Store) Close() { s.pool.Close() }

// PoolSize returns the most connections that can be in use at once.
func (s *Store) PoolSize() int { return int(s.pool.Config().MaxConns) }

// Ping reports whether the database answers.
func (s *Store) Ping(ctx context.Context) error { return translate(s.pool.Ping(ctx)) }

func connect(ctx context.Context, url string) (*pgxpool.Pool, error) {
	cfg, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("read DATABASE_URL: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		cfg.MaxConns = defaultPoolSize
	}
	if cfg.ConnConfig.ConnectTimeout == 0 {
		cfg.ConnConfig.ConnectTimeout = 10 * time.Second
	}
	cfg.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		conn.TypeMap().RegisterType(&pgtype.Type{Name: "timestamptz", OID: pgtype.TimestamptzOID, Codec: &pgtype.TimestamptzCodec{ScanLocation: time.UTC}})
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, cfg)
	if err != nil {
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to PostgreSQL: %w", err)
	}
	return pool, nil
}

// migrate brings the database up to date. Nodes that start together take turns.
func migrate(ctx context.Context, pool *pgxpool.Pool, log *slog.Logger) (err error) {
	// Connections of its own, since sessionSettings do not suit a migration.
	db := stdlib.OpenDB(*pool.Config().ConnConfig)
	defer func() { err = errors.Join(err, db.Close()) }()

	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 3600))
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, migrations.FS, goose.WithSessionLocker(locker))
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	applied, err := provider.Up(ctx)
	if err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	if len(applied) > 0 {
		log.InfoContext(ctx, "migrated the database", "version", applied[len(applied)-1].Source.Version)
	}
	return nil
}
