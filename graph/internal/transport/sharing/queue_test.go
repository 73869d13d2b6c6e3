package sharing

import (
	"strings"
	"testing"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// lineup is a group whose executions serve one query each.
type lineup struct{ group }

func newLineup() *lineup {
	return &lineup{group{op: &document.Operation{Cost: batchCost}, lanes: lanes{}}}
}

func (g *lineup) query(player string, from ...*admission.Lane) *liveQuery {
	q := &liveQuery{player: player, lanes: lanes{}}
	for _, lane := range from {
		q.lanes[lane]++
		g.lanes[lane]++
	}
	return q
}

func (g *lineup) wait(queries ...*liveQuery) {
	for _, q := range queries {
		g.ordinary.push(q, q.lanes.smallestIn(g.lanes))
	}
}

func (g *lineup) runsInOrder(t *testing.T, want string) {
	t.Helper()
	var order []string
	for g.waiting() {
		order = append(order, g.take()[0].player)
	}
	if got := strings.Join(order, " "); got != want || len(g.urgent.lines)+len(g.ordinary.lines) > 0 {
		t.Errorf("got %s and %d lines left, want %s", got, len(g.urgent.lines)+len(g.ordinary.lines), want)
	}
}

func TestAnAddressWithManyQueriesInAGroupDelaysAnotherByOne(t *testing.T) {
	g, busy, quiet := newLineup(), new(admission.Lane), new(admission.Lane)
	g.wait(g.query("b1", busy), g.query("b2", busy), g.query("b3", busy), g.query("b4", busy), g.query("both", busy, quiet), g.query("q", quiet))
	g.runsInOrder(t, "b1 both b2 q b3 b4")
}

func TestUrgentQueriesRunInTheOrderThatTheyCameAndTakeTurnsWithTheOthers(t *testing.T) {
	g := newLineup()
	a, b, c, left := g.query("a", nil), g.query("b", nil), g.query("c", nil), g.query("left", nil)
	g.wait(g.query("x", nil), left, g.query("y", nil), b)
	for _, q := range []*liveQuery{a, b, c, a} {
		g.hurry(q)
	}
	left.unqueue()
	g.runsInOrder(t, "a x b y c")
}
