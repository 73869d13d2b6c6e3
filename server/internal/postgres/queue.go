package postgres

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

const (
	// riverMigration is the number among our migrations at which River's tables
	// are made, and riverVersion is how far its own migrations then go.
	riverMigration, riverVersion = 13, 8
	queuePoll                    = 500 * time.Millisecond
)

// Queue runs a piece of work on some node, once for each time that it is asked
// for. It is River, whose jobs are rows and so outlive a node.
type Queue struct{ client *river.Client[pgx.Tx] }

type correctionsJob struct{}

func (correctionsJob) Kind() string { return "corrections" }

// StartQueue starts this node's worker, which runs one job at a time and gives each a deadline.
func (s *Store) StartQueue(ctx context.Context, deadline time.Duration, work func(context.Context) error) (*Queue, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, _ *river.Job[correctionsJob]) error { return work(ctx) }))
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Workers: workers, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 1}},
		JobTimeout: deadline, PollOnly: true, FetchPollInterval: queuePoll,
		// River can tell a dead node's job from a slow one only once the deadline has
		// passed. The league notices within seconds and asks again, so River's own
		// retries, and the leader that it elects to schedule them, are not needed.
		MaxAttempts: 1, LeaderElectionDisabled: true,
		// The work logs its own failures, and the store those of the database.
		Logger: slog.New(slog.DiscardHandler),
	})
	if err == nil {
		err = client.Start(context.WithoutCancel(ctx))
	}
	if err != nil {
		return nil, fmt.Errorf("start the queue of corrections: %w", err)
	}
	return &Queue{client}, nil
}

// Stop interrupts the work, and waits for it to return.
func (q *Queue) Stop() {
	ctx, cancel := context.WithTimeout(context.Background(), rollbackTimeout)
	defer cancel()
	_ = q.client.StopAndCancel(ctx) // It fails only if the database is away, and the job is then asked for again.
}

// Enqueue asks for the work on behalf of a correction, if the transaction commits.
func (q *Queue) Enqueue(ctx context.Context, tx *Tx, correction string) error {
	tx.check(tx.q.HearFromCorrection(ctx, correction))
	tx.pipeline.queue("DELETE FROM river_job WHERE finalized_at IS NOT NULL") // River's leader would do this.
	if err := tx.Send(ctx); err != nil {
		return err
	}
	// River takes a pgx.Tx. This makes one of the transaction that is open already.
	open, err := tx.pipeline.conn.BeginTx(ctx, pgx.TxOptions{BeginQuery: "SAVEPOINT enqueue"})
	if err == nil {
		_, err = q.client.InsertTx(ctx, open, correctionsJob{}, nil)
	}
	return translate(err)
}

// migrateRiver returns the migration that makes River's tables.
func migrateRiver(pool *pgxpool.Pool) *goose.Migration {
	return goose.NewGoMigration(riverMigration, &goose.GoFunc{RunDB: func(ctx context.Context, _ *sql.DB) error {
		migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
		if err == nil {
			_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: riverVersion})
		}
		return err
	}}, nil)
}
