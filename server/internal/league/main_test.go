package league

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/embedded"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// The tests here concern what the API cannot show, or cannot drive hard enough.
// The league's other behavior is tested through GraphQL, under server/e2e.

var clusterURL string

func TestMain(m *testing.M) {
	if err := runWithCluster(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func runWithCluster(m *testing.M) error {
	dir, err := os.MkdirTemp("", "pitboard-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	cluster, err := embedded.StartPostgres(context.Background(), dir, embedded.Throwaway())
	if err != nil {
		return err
	}
	clusterURL = cluster.URL()
	if m.Run() != 0 {
		err = errors.New("tests failed")
	}
	return errors.Join(err, cluster.Stop())
}

// testLeague is a league with a way into its tables.
type testLeague struct {
	*League
	sql *pgx.Conn
}

// openLeague returns a league on a database of its own, with a clock that stands still.
func openLeague(t testing.TB) testLeague {
	now := time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)
	return openLeagueWith(t, domain.DefaultRules(), func() time.Time { return now })
}

func openLeagueWith(t testing.TB, rules domain.Rules, clock func() time.Time) testLeague {
	t.Helper()
	admin := must(pgx.Connect(t.Context(), clusterURL))
	defer admin.Close(t.Context())
	name := rand.Text()
	must(admin.Exec(t.Context(), "CREATE DATABASE "+pgx.Identifier{name}.Sanitize()))
	address := must(url.Parse(clusterURL))
	address.Path = "/" + name

	store := must(postgres.Open(t.Context(), postgres.Config{URL: address.String(), Log: slog.New(slog.DiscardHandler)}))
	t.Cleanup(store.Close)
	conn := must(pgx.Connect(t.Context(), address.String()))
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return testLeague{&League{store: store, clock: clock}, conn}.open(t, rules)
}

func (l testLeague) open(t testing.TB, rules domain.Rules) testLeague {
	l.League = must(Open(t.Context(), Config{Store: l.store, Rules: rules, Now: l.clock, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}))
	t.Cleanup(l.Close)
	return l
}

// reopen closes the league, and opens it under other rules.
func (l testLeague) reopen(t testing.TB, rules domain.Rules) testLeague {
	l.Close()
	return l.open(t, rules)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func register(t testing.TB, l testLeague, n int) []domain.PlayerID {
	t.Helper()
	registrations := make([]domain.Registration, n)
	for i := range registrations {
		registrations[i].ExternalID = rand.Text()
	}
	return each(must(l.RegisterPlayers(t.Context(), registrations)), func(p domain.Player) domain.PlayerID { return p.ID })
}
