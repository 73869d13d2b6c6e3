package api_test

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// The callers, by the role that a root needs.
const asAnyone, asPlayer, asStaff = "", "PLAYER", "SERVICE"

// A surveyed league is one that has aged for some eras, with a client for each caller.
type surveyed struct {
	*cast
	crawler crawler
	gauge   *gauge
	clients map[string]*apitest.Client
}

func newSurveyed(b *testing.B, eras int) *surveyed {
	b.Helper()
	const perEra = 300
	s := new(surveyed)
	s.cast, s.crawler = youngLeague(b, perEra)
	for range eras - 1 {
		s.age(b, perEra)
	}
	apitest.RunSQL(b, s.SQL(), "VACUUM ANALYZE")
	s.crawler.ids = append(s.crawler.ids, "question-0", "void 0")
	s.gauge = newGauge(b, s.Node)
	s.clients = map[string]*apitest.Client{asAnyone: s.Anonymous(), asPlayer: s.SignIn(s.players[stalwart]), asStaff: s.Client}
	return s
}

// A cost is what a query takes in one league. Its times are the best of several turns.
type cost struct {
	load
	http, websocket time.Duration
}

// A finding is a query's cost in the small league and in the aged one.
type finding struct {
	edge, role  string
	queries     [2]string
	small, aged cost
}

// time takes one turn at a query, of two runs by each way.
func (c *cost) time(b *testing.B, client *apitest.Client, query string) {
	b.Helper()
	keepBest := func(best *time.Duration, run func()) {
		for range 2 {
			start := time.Now()
			run()
			took := time.Since(start)
			*best = min(took, cmp.Or(*best, took))
		}
	}
	keepBest(&c.http, func() { client.Must(uncached(query), nil) })
	socket := client.Dial()
	defer socket.Close()
	keepBest(&c.websocket, func() {
		expect.NoError(b, socket.WriteJSON(apitest.Vars{"type": "subscribe", "id": "1", "payload": apitest.Vars{"query": uncached(query)}}))
		for m := (struct{ Type string }{}); m.Type != "complete"; {
			expect.NoError(b, socket.ReadJSON(&m))
			if m.Type == "error" {
				b.Fatalf("%s failed on a websocket", query)
			}
		}
	})
}

// mostBy returns the statement that read the most rows.
func (l load) mostBy() (statement string) {
	for name, rows := range l.byStatement {
		if rows > l.byStatement[statement] {
			statement = name
		}
	}
	return statement
}

// dearestCalls returns, for each edge that a role reaches, the query that reads most in the aged league.
func dearestCalls(small, aged *surveyed, role string) []*finding {
	var pairs []string
	for i, id := range aged.crawler.ids {
		pairs = append(pairs, fmt.Sprintf("%q", id), fmt.Sprintf("%q", small.crawler.ids[i]))
	}
	inSmall, dearest := strings.NewReplacer(pairs...), map[string]*finding{}
	roots := slices.DeleteFunc(slices.Clone(aged.crawler.Query.Fields), func(f *ast.FieldDefinition) bool {
		return roleOf(f) != role || strings.HasPrefix(f.Name, "__")
	})
	aged.crawler.everyField(roots, func(edge, query string) apitest.Response {
		query = strings.ReplaceAll(query, "first:2", "first:25")
		l, r := aged.gauge.askAs(aged.clients[role].Token, query)
		if f := dearest[edge]; r.OK() && (f == nil || l.rows > f.aged.rows) {
			twin := inSmall.Replace(query)
			if less, r := small.gauge.askAs(small.clients[role].Token, twin); r.OK() {
				dearest[edge] = &finding{edge, role, [2]string{twin, query}, cost{load: less}, cost{load: l}}
			}
		}
		return r
	})
	return slices.Collect(maps.Values(dearest))
}

// BenchmarkEveryField times each field that anyone, a player or the staff can query, by HTTP and
// by websocket, in a league and in one of ten times its age. It prints the dearest, and those that grow most.
func BenchmarkEveryField(b *testing.B) {
	small, aged := newSurveyed(b, 1), newSurveyed(b, 10)
	var findings []*finding
	for role := range aged.clients {
		findings = append(findings, dearestCalls(small, aged, role)...)
	}
	for b.Loop() {
		for turn := range 3 {
			for _, f := range findings {
				if turn > 0 && f.aged.http > 100*time.Millisecond {
					continue // It reads the whole league, and would take most of the run.
				}
				f.small.time(b, small.clients[f.role], f.queries[0])
				f.aged.time(b, aged.clients[f.role], f.queries[1])
			}
		}
	}
	for _, field := range aged.crawler.Query.Fields {
		if !strings.HasPrefix(field.Name, "__") && !slices.ContainsFunc(findings, func(f *finding) bool { return f.edge == "Query."+field.Name }) {
			b.Errorf("no call of %s succeeded; give the crawler values for its arguments", field.Name)
		}
	}
	median := func(of func(*finding) float64) float64 {
		return slices.Sorted(slices.Values(numbered(len(findings), func(i int) float64 { return of(findings[i]) })))[len(findings)/2]
	}
	millis := func(f *finding) float64 { return f.aged.http.Seconds() * 1000 }
	growth := func(f *finding) float64 { return float64(f.aged.http) / float64(f.small.http) }
	b.ReportMetric(float64(len(findings)), "fields")
	b.ReportMetric(median(millis), "median-ms")
	b.ReportMetric(median(growth), "median-growth")
	b.ReportMetric(median(func(f *finding) float64 { return float64(f.aged.websocket) / float64(f.aged.http) }), "websocket/http")
	printWorst(b, "dearest", findings, millis)
	printWorst(b, "most slowed", findings, growth)
	printWorst(b, "most rows gained", findings, func(f *finding) float64 { return float64(f.aged.rows - f.small.rows) })
}

func printWorst(b *testing.B, title string, findings []*finding, by func(*finding) float64) {
	b.Helper()
	slices.SortFunc(findings, func(x, y *finding) int { return cmp.Compare(by(y), by(x)) })
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "\n%s\tHTTP, µs\taged\twebsocket\taged\trows\taged\tmost by\tcall\n", title)
	for _, f := range findings[:25] {
		call, _, _ := strings.Cut(f.queries[1], "{__typename")
		fmt.Fprintf(table, "%s\t%d\t%d\t%d\t%d\t%d\t%d\t%s\t%.150s\n", f.edge, f.small.http.Microseconds(), f.aged.http.Microseconds(),
			f.small.websocket.Microseconds(), f.aged.websocket.Microseconds(), f.small.rows, f.aged.rows, f.aged.mostBy(), call)
	}
	expect.NoError(b, table.Flush())
}
