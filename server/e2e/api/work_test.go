package api_test

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

var statementsMetric = regexp.MustCompile(`(?m)^pitboard_sql_statements_total (\S+)$`)

// statementsFor returns how many SQL statements the node sent while it answered a query.
func statementsFor(t *testing.T, node *apitest.Node, query string) int {
	t.Helper()
	total := func() int {
		body := get(t, node.Server.MetricsURL(), "text/plain")
		defer body.Close()
		text, err := io.ReadAll(body)
		if err != nil {
			t.Fatal(err)
		}
		n, err := strconv.ParseFloat(string(statementsMetric.FindSubmatch(text)[1]), 64)
		if err != nil {
			t.Fatal(err)
		}
		return int(n)
	}
	before := total()
	node.Must(query, nil)
	return total() - before
}

// A loader's batch is gathered for a moment, which a busy machine can split. So
// this waits for one quiet run: with a statement for each row, there is none.
func TestStatementsForAPageDoNotGrowWithItsRows(t *testing.T) {
	s, c := loadShapes(t), crowd(t)
	const rows = 40
	for _, page := range []struct{ way, of string }{
		{`board(board: {kind: PILOTS}) { entries(first: %d) { nodes { player { %s } } } }`, "Player"},
		{`board(board: {kind: PILOTS}) { entries(first: %d) { nodes { player { pilot { %s } } } } }`, "Pilot"},
		{`board(board: {kind: QUIZ}) { entries(first: %d) { nodes { player { quiz { %s } } } } }`, "QuizProfile"},
		{`board(board: {kind: QUIZ}) { entries(first: %d) { nodes { player { creatures(first: 1) { nodes { %s } } } } } }`, "Creature"},
		{`board(board: {kind: QUIZ}) { entries(first: %d) { nodes { player { creatures(first: 1) { nodes { record { %s } } } } } } }`, "RaceRecord"},
		{`board(board: {kind: QUIZ}) { entries(first: %d) { nodes { player { ratingHistory(discipline: RACING, first: 1) { nodes { %s } } } } } }`, "RatingChange"},
		{`season(number: 1) { trophies(first: %d) { nodes { %s } } }`, "Trophy"},
		{`raceAccounts(race: "` + c.races[0] + `") { %[2]s }`, "Account"},
		{`race(id: "` + c.races[0] + `") { entries { %[2]s } }`, "RaceEntry"},
	} {
		for _, field := range s.Types[page.of].Fields {
			// The second root keeps the answer out of the boards' cache.
			query := "{ now: season { number } " + fmt.Sprintf(page.way, rows, s.call(field)+s.selection(s.typeOf(field), 1)) + "}"
			least := math.MaxInt
			apitest.Eventually(t, fmt.Sprintf("%s.%s takes fewer statements than half its rows", page.of, field.Name), func() bool {
				least = min(least, statementsFor(t, c.Node, query))
				return least < rows/2
			})
		}
	}
}

// BenchmarkDearestQueries times queries that come close to the limits on cost and work in
// different ways, beside an uncached top 100. docs/api.md has the figures.
func BenchmarkDearestQueries(b *testing.B) {
	c := crowd(b)
	aliases := func(n int, field string) string {
		return strings.Join(numbered(n, func(i int) string { return fmt.Sprintf("a%d:%s", i, field) }), " ")
	}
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
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
