package apitest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server/internal/postgres"
)

// NewDatabase creates an empty database, and returns its URL.
func NewDatabase(tb testing.TB) string {
	tb.Helper()
	return copyOf(tb, "template1")
}

// migratedDatabase is [NewDatabase] with all tables in place. Copying them is much cheaper than migrating.
func migratedDatabase(tb testing.TB) string {
	tb.Helper()
	if err := migrateTemplate(); err != nil {
		tb.Fatal(err)
	}
	return copyOf(tb, migratedTemplate)
}

const migratedTemplate = "migrated"

var migrateTemplate = sync.OnceValue(func() error {
	ctx := context.Background()
	address, err := createDatabase(ctx, migratedTemplate, "template1")
	if err != nil {
		return err
	}
	store, err := postgres.Open(ctx, postgres.Config{URL: address, Log: slog.New(slog.DiscardHandler)})
	if err == nil {
		store.Close()
	}
	return err
})

func copyOf(tb testing.TB, template string) string {
	tb.Helper()
	address, err := createDatabase(tb.Context(), "test_"+strings.ToLower(rand.Text()), template)
	if err != nil {
		tb.Fatal(err)
	}
	return address
}

func createDatabase(ctx context.Context, name, template string) (address string, _ error) {
	u, err := url.Parse(sharedPostgres.URL())
	if err != nil {
		return "", err
	}
	admin, err := pgx.Connect(ctx, u.String())
	if err != nil {
		return "", err
	}
	defer admin.Close(context.WithoutCancel(ctx))
	_, err = admin.Exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template)
	u.Path = "/" + name
	return u.String(), err
}
