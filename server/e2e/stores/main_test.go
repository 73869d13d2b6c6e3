// Package stores_test tests how a node meets its PostgreSQL: clocks, failures, poolers and copies.
package stores_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestMain(m *testing.M) { apitest.Main(m) }

// logbook keeps what a node logs.
type logbook struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logbook) keep(cfg *server.Config) { cfg.Log = slog.New(slog.NewTextHandler(l, nil)) }

func (l *logbook) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logbook) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

func (l *logbook) count(pattern string) int {
	return len(regexp.MustCompile(pattern).FindAllString(l.String(), -1))
}

// want fails the test unless so many lines match a pattern.
func (l *logbook) want(t *testing.T, lines int, pattern string) {
	t.Helper()
	if got := l.count(pattern); got != lines {
		t.Errorf("%d lines match %s, want %d:\n%s", got, pattern, lines, l)
	}
}

func onDatabase(url string) apitest.Option {
	return func(cfg *server.Config) { cfg.DatabaseURL = url }
}

// through returns a database's URL with the address of a proxy or pooler.
func through(t *testing.T, addr, databaseURL string) string {
	u, err := url.Parse(databaseURL)
	check(t, err)
	return "postgres://pitboard@" + addr + u.Path + "?sslmode=disable"
}

func connect(t *testing.T, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	check(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func run(t *testing.T, conn *pgx.Conn, sql string) {
	t.Helper()
	_, err := conn.Exec(t.Context(), sql)
	check(t, err)
}

func holds(t *testing.T, conn *pgx.Conn, condition string) (is bool) {
	t.Helper()
	check(t, conn.QueryRow(t.Context(), `SELECT `+condition).Scan(&is))
	return is
}

func get(t *testing.T, url string) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	response, err := http.DefaultClient.Do(request)
	check(t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	check(t, err)
	return string(text)
}

// refusal returns why a node does not start.
func refusal(t *testing.T, cfg server.Config) string {
	t.Helper()
	cfg.Addr = "127.0.0.1:0"
	started, err := server.Start(t.Context(), cfg)
	if err == nil {
		t.Fatal("the node started", started.Shutdown(t.Context()))
	}
	return err.Error()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
