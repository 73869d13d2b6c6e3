package api_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/embedded"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// A gauge is a node whose load on the stores is counted by the stores themselves. PostgreSQL sends
// it the plan of each statement as that ran, which a relay takes note of. Its Redis serves no other league.
type gauge struct {
	*apitest.Node
	tb    testing.TB
	redis *redis.Client

	mu  sync.Mutex
	sql load // since the measurement began
}

// A load is what the stores did.
type load struct {
	rows, commands int
	// largest is the most rows that one statement read.
	largest     int
	byStatement map[string]int
}

// ownRedis gives a league a Redis to itself.
func ownRedis(tb testing.TB) apitest.Option {
	tb.Helper()
	own, err := embedded.StartRedis(tb.Context(), tb.TempDir(), embedded.Throwaway())
	expect.NoError(tb, err)
	tb.Cleanup(func() { _ = own.Stop() })
	return func(cfg *server.Config) { cfg.RedisURL = own.URL() }
}

// newGauge adds a node to a league, whose jobs it leaves to the others. It has one
// connection, and so keeps the first plan that it makes of each statement.
func newGauge(tb testing.TB, league *apitest.Node) *gauge {
	tb.Helper()
	options, err := redis.ParseURL(league.Config.RedisURL)
	expect.NoError(tb, err)
	g := &gauge{tb: tb, redis: redis.NewClient(options), sql: load{byStatement: map[string]int{}}}
	tb.Cleanup(func() { _ = g.redis.Close() })

	address, err := url.Parse(league.Config.DatabaseURL)
	expect.NoError(tb, err)
	settings := address.Query()
	for name, value := range map[string]string{
		"host": g.relayTo(settings.Get("host")), "pool_max_conns": "1", "session_preload_libraries": "auto_explain",
		"auto_explain.log_min_duration": "0", "auto_explain.log_analyze": "on", "auto_explain.log_timing": "off",
		"auto_explain.log_format": "json", "auto_explain.log_level": "notice",
	} {
		settings.Set(name, value)
	}
	address.RawQuery = settings.Encode()
	g.Node = league.Another(func(cfg *server.Config) { cfg.DatabaseURL, cfg.NoChores = address.String(), true })
	return g
}

// measure returns the load while something runs. It includes the node's polls, which read a few rows.
func (g *gauge) measure(run func()) (l load) {
	commands := g.commands()
	g.takeRows()
	run()
	l = g.takeRows()
	l.commands = g.commands() - commands
	return l
}

// uncached adds a root to a query, which keeps it out of the boards' cache.
func uncached(query string) string { return "{ uncached: league { seasonNumber } " + query[1:] }

// ask returns the load of a query from anyone.
func (g *gauge) ask(query string) (load, apitest.Response) { return g.askAs("", query) }

func (g *gauge) askAs(token, query string) (l load, r apitest.Response) {
	apitest.Eventually(g.tb, "the stores answer", func() bool {
		l = g.measure(func() { r = g.As(token).Do(uncached(query), nil) })
		return r.Code() != "UNAVAILABLE"
	})
	return l, r
}

// price returns what the node charges for a query.
func (g *gauge) price(query string) int {
	const charged = "pitboard_graphql_work_total"
	before := counter(g.tb, g.Node, charged)
	g.ask(query)
	return counter(g.tb, g.Node, charged) - before
}

// least asks again while a load is not fine, since the other node shares its Redis, and a slow moment has more polls.
func (g *gauge) least(query string, fine func(load) bool) (l load, r apitest.Response) {
	for range 8 {
		if l, r = g.ask(query); fine(l) {
			break
		}
	}
	return l, r
}

func (g *gauge) takeRows() (l load) {
	g.mu.Lock()
	defer g.mu.Unlock()
	l, g.sql = g.sql, load{byStatement: map[string]int{}}
	return l
}

// commands counts those that scripts have called, too.
func (g *gauge) commands() int {
	n, err := strconv.Atoi(g.redis.InfoMap(g.tb.Context(), "stats").Item("Stats", "total_commands_processed"))
	expect.NoError(g.tb, err)
	return n
}

// relayTo takes the folder of PostgreSQL's socket, and returns that of a socket which leads there.
func (g *gauge) relayTo(folder string) string {
	const socket = ".s.PGSQL.5432"
	own, err := os.MkdirTemp("", "relay") // A test's own folder is too long a path for a socket.
	expect.NoError(g.tb, err)
	listener, err := new(net.ListenConfig).Listen(g.tb.Context(), "unix", filepath.Join(own, socket))
	expect.NoError(g.tb, err)
	g.tb.Cleanup(func() { _, _ = listener.Close(), os.Remove(own) })
	go func() {
		for node, err := listener.Accept(); err == nil; node, err = listener.Accept() {
			go g.relay(node, filepath.Join(folder, socket))
		}
	}()
	return own
}

func (g *gauge) relay(node net.Conn, socket string) {
	defer node.Close()
	postgres, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket})
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(postgres, node)
		_ = postgres.Close()
	}()
	// A message is its type, its length with those four bytes, and its body.
	for from, to := bufio.NewReader(postgres), bufio.NewWriter(node); ; {
		head, err := from.Peek(5)
		if err != nil {
			return
		}
		message := make([]byte, 1+binary.BigEndian.Uint32(head[1:]))
		if _, err := io.ReadFull(from, message); err != nil {
			return
		}
		if _, explained, found := bytes.Cut(message, []byte("plan:\n")); found && message[0] == 'N' {
			g.count(explained)
		} else {
			_, _ = to.Write(message) // If the node has gone, the other direction ends the relay.
		}
		if from.Buffered() == 0 {
			_ = to.Flush()
		}
	}
}

var statementName = regexp.MustCompile(`name: (\w+)|$`)

func (g *gauge) count(explained []byte) {
	var statement struct {
		Text string `json:"Query Text"`
		Plan plan
	}
	if err := json.NewDecoder(bytes.NewReader(explained)).Decode(&statement); err != nil {
		g.tb.Errorf("read a plan: %v", err)
	}
	if rows := int(statement.Plan.rowsRead()); rows > 0 {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.sql.rows, g.sql.largest = g.sql.rows+rows, max(g.sql.largest, rows)
		g.sql.byStatement[statementName.FindStringSubmatch(statement.Text)[1]] += rows
	}
}

// A plan is one step of a statement. Its counts are means over its loops.
type plan struct {
	Table   string  `json:"Relation Name"`
	Loops   float64 `json:"Actual Loops"`
	Kept    float64 `json:"Actual Rows"`
	Dropped float64 `json:"Rows Removed by Filter"`
	Plans   []plan
}

func (p plan) rowsRead() (rows float64) {
	if p.Table != "" {
		rows = p.Loops * (p.Kept + p.Dropped)
	}
	for _, below := range p.Plans {
		rows += below.rowsRead()
	}
	return rows
}
