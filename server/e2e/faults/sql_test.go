package faults_test

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/embedded"
)

func openSQL(t *testing.T, server *embedded.Postgres) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), server.URL())
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func runSQL(t *testing.T, conn *pgx.Conn, statements ...string) {
	t.Helper()
	for _, statement := range statements {
		_, err := conn.Exec(t.Context(), statement)
		check(t, err)
	}
}

func awaitSQL(t *testing.T, conn *pgx.Conn, condition string) {
	t.Helper()
	program.Eventually(t, condition, func() error { return conn.QueryRow(t.Context(), `SELECT WHERE `+condition).Scan() })
}

func numberFrom(t *testing.T, conn *pgx.Conn, query string) (n int64) {
	t.Helper()
	check(t, conn.QueryRow(t.Context(), query).Scan(&n))
	return n
}
