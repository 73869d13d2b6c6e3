package api_test

import (
	"fmt"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/expect"
)

// counter returns the value of one of a node's metrics.
func counter(tb testing.TB, node *apitest.Node, name string) int {
	tb.Helper()
	_, rest, _ := strings.Cut(node.Metrics().Body, "\n"+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	n, err := strconv.ParseFloat(value, 64)
	expect.NoError(tb, err)
	return int(n)
}

func statementsSent(t *testing.T, node *apitest.Node) int {
	t.Helper()
	return counter(t, node, "pitboard_sql_statements_total")
}

// statementsFor returns how many SQL statements the node sent while it answered a query, and the answer.
func statementsFor(t *testing.T, node *apitest.Node, query string) (int, apitest.Value) {
	t.Helper()
	before := statementsSent(t, node)
	data := node.Must(query, nil)
	return statementsSent(t, node) - before, data
}

// A loader gathers keys for only a moment, so a busy machine can split a batch into several
// statements. The large page therefore gets some allowance, and is tried until it has a quiet run.
// A statement for each row would be five times the allowance in every run.
func TestStatementsForAPageDoNotGrowWithItsRows(t *testing.T) {
	s, c := loadShapes(t), crowd(t)
	const few, many = 5, 100
	const allowance = (many - few) / 5
	raceOf := map[int]string{many: c.races[0], few: c.races[1]}
	for _, page := range []struct{ way, of string }{
		{`board(board: {kind: PILOTS}) { entries(first: %[1]d) { nodes { player { %[2]s } } } }`, "Player"},
		{`board(board: {kind: PILOTS}) { entries(first: %[1]d) { nodes { player { pilot { %[2]s } } } } }`, "Pilot"},
		{`board(board: {kind: QUIZ}) { entries(first: %[1]d) { nodes { player { quiz { %[2]s } } } } }`, "QuizProfile"},
		{`board(board: {kind: QUIZ}) { entries(first: %[1]d) { nodes { player { creatures(first: 1) { nodes { %[2]s } } } } } }`, "Creature"},
		{`board(board: {kind: QUIZ}) { entries(first: %[1]d) { nodes { player { creatures(first: 1) { nodes { record { %[2]s } } } } } } }`, "RaceRecord"},
		{`board(board: {kind: QUIZ}) { entries(first: %[1]d) { nodes { player { ratingHistory(discipline: RACING, first: 1) { nodes { %[2]s } } } } } }`, "RatingChange"},
		{`season(number: 1) { trophies(first: %[1]d) { nodes { %[2]s } } }`, "Trophy"},
		{`raceAccounts(race: %[3]q) { %[2]s }`, "Account"},
		{`creatureBoard(board: {kind: TRACK_TIMES, track: "Monza"}) { entries(first: %[1]d) { nodes { %[2]s } } }`, "CreatureBoardEntry"},
		{`race(id: %[3]q) { entries { %[2]s } }`, "RaceEntry"},
	} {
		for _, field := range s.Types[page.of].Fields {
			if field.Name == "export" {
				continue // A request may hold only a few.
			}
			statements := func(rows int) int {
				selection := "row: __typename " + s.call(field) + s.selection(s.typeOf(field), 1)
				// The second root keeps the answer out of the boards' cache.
				n, data := statementsFor(t, c.Node, "{ now: season { number } "+fmt.Sprintf(page.way, rows, selection, raceOf[rows])+"}")
				if got := strings.Count(data.String(), `"row":`); got != rows {
					t.Fatalf("the page for %s.%s has %d rows, want %d", page.of, field.Name, got, rows)
				}
				return n
			}
			small, large := statements(few), statements(many)
			for deadline := time.Now().Add(apitest.Patience); large > small+allowance; large = min(large, statements(many)) {
				if time.Now().After(deadline) {
					t.Fatalf("%s.%s takes %d statements for %d rows, and at least %d for %d", page.of, field.Name, small, few, large, many)
				}
			}
		}
	}
}

// BenchmarkDearestQueries times queries that come close to the limits on cost and work in
// different ways, beside an uncached top 100. docs/performance.md has the figures.
func BenchmarkDearestQueries(b *testing.B) {
	c := crowd(b)
	const top = `board(board: {kind: PILOTS}) { entries { nodes { %s } } }`
	for _, q := range []struct{ name, query string }{
		{"top 100", fmt.Sprintf(top, "rank playerId pseudonym score grade country")},
		{"wide rows", fmt.Sprintf(top, aliases(199, "score"))},
		{"many pages", fmt.Sprintf(`board(board: {kind: PILOTS}) { %s }`, aliases(158, "entries{nodes{rank}}"))},
		{"many distributions", fmt.Sprintf(`board(board: {kind: PILOTS}) { %s }`, aliases(6, "distribution(width:1){count}"))},
		{"ranks", fmt.Sprintf(top, "player { pilot { "+aliases(48, "rank")+" } }")},
		{"signed records", fmt.Sprintf(top, `player { creatures(first: 1) { nodes { record { entries(first: 25) { nodes { payload signature hash race { id } } } } } } }`)},
		{"large races", aliases(23, `race(id: "`+c.races[0]+`") { entries { ratingDelta player { id } } }`)},
	} {
		b.Run(q.name, func(b *testing.B) {
			anyone := c.Anonymous().In(b)
			before := processorTime(b)
			for b.Loop() {
				anyone.Must("{ season { number } "+q.query+" }", nil)
			}
			b.ReportMetric((processorTime(b)-before).Seconds()*1000/float64(b.N), "cpu-ms/op")
		})
	}
}

// processorTime is what the server and its client have used, without the stores.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	expect.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func aliases(n int, field string) string {
	return strings.Join(numbered(n, func(i int) string { return fmt.Sprintf("a%d:%s", i, field) }), " ")
}
