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

// translate turns an error that may pass by itself into UNAVAILABLE, which tells
// the caller to send the request again.
func translate(err error) error {
	if err != nil && temporary(err) {
		return unavailable(err)
	}
	return err
}

func unavailable(cause error) error { return domain.Unavailable("the database", cause) }

func temporary(err error) bool {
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

// conflicted reports whether a transaction failed because another took a unique
// key first, or deadlocked with it.
func conflicted(err error) bool {
	e, ok := errors.AsType[*pgconn.PgError](err)
	return ok && (e.Code == uniqueViolation || e.Code == deadlockDetected)
}

// translatedRows translates the error that ends a result.
type translatedRows struct {
	pgx.Rows
	// batch, in a transaction, is the batch whose last statement gave the rows.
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

// optional gives the result of a query for one row, which may have found none.
func optional[R any](row R, err error) (_ R, found bool, _ error) {
	if errors.Is(err, pgx.ErrNoRows) {
		return row, false, nil
	}
	return row, err == nil, err
}
