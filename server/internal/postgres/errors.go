package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/pitboard/pitboard/domain"
)

// PostgreSQL's error codes, and classes of them.
const (
	uniqueViolation     = "23505"
	deadlockDetected    = "40P01"
	readOnlyTransaction = "25006" // A standby, during a failover.
	idleInTransaction   = "25P03"

	connectionException   = "08"
	insufficientResources = "53"
	operatorIntervention  = "57"
)

// translate makes UNAVAILABLE of an error that sending again may cure.
func translate(err error) error {
	if err != nil && passing(err) {
		return domain.Unavailable("the record", err)
	}
	return err
}

func passing(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		return e.Code == readOnlyTransaction || e.Code == idleInTransaction ||
			slices.Contains([]string{connectionException, insufficientResources, operatorIntervention}, e.Code[:2])
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) || pgconn.Timeout(err) ||
		errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
}

// lostRace reports whether another transaction got in the way of this one.
func lostRace(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == uniqueViolation || e.Code == deadlockDetected)
}

// translatedRows translates the error that ends a result.
type translatedRows struct {
	pgx.Rows
	// batch is what the rows are the last result of, if anything.
	batch pgx.BatchResults
}

func (r translatedRows) Err() error { return translate(r.Rows.Err()) }

func (r translatedRows) Close() {
	r.Rows.Close()
	if r.batch != nil {
		_ = r.batch.Close() // A failure breaks the connection, so the next statement reports it.
	}
}

// scanFunc is a [pgx.Row].
type scanFunc func(dest ...any) error

func (scan scanFunc) Scan(dest ...any) error { return scan(dest...) }

func firstRow(rows pgx.Rows, err error) pgx.Row {
	return scanFunc(func(dest ...any) error {
		if err != nil {
			return err
		}
		_, err := pgx.CollectOneRow(rows, func(row pgx.CollectableRow) (struct{}, error) {
			return struct{}{}, row.Scan(dest...)
		})
		return err
	})
}
