package sharing

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

const (
	testGap  = 100 * time.Millisecond
	testRest = 500 * time.Millisecond
)

// crowd is a Live whose subscribers each follow one player. It must run in a synctest bubble.
type crowd struct {
	changed chan struct{}
	touched map[string]chan struct{}

	mu      sync.Mutex
	batches [][]string
	watched int
}

func startCrowd(t *testing.T, players int) *crowd {
	c := &crowd{changed: make(chan struct{}), touched: map[string]chan struct{}{}}
	live := StartLive(t.Context(), LiveConfig{
		Run: c.run, Changed: func() <-chan struct{} { return c.changed }, Touched: c.watch, Gap: testGap, Rest: testRest, Poll: time.Hour,
	})
	t.Cleanup(func() {
		live.Wait()
		if c.watched != 0 || len(live.groups) != 0 {
			t.Errorf("%d players are watched and %d groups are kept, after all have left", c.watched, len(live.groups))
		}
	})
	checker := document.NewChecker(testSchema)
	for player := range players {
		op, err := checker.Check(admission.Caller{}, &document.Params{
			Query: `subscription($id: ID!) { board { entry(player: $id) { rank } } }`, Variables: map[string]any{"id": strconv.Itoa(player)},
		})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(live.Join(op, new(inbox)))
	}
	c.ran()
	return c
}

func (c *crowd) watch(player string) (<-chan struct{}, func()) {
	c.touched[player] = make(chan struct{}, 1)
	c.watched++
	return c.touched[player], func() { c.watched-- }
}

func (c *crowd) run(_ context.Context, _ *document.Operation, players []string, _ any) []execution.State {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.batches = append(c.batches, players)
	return slices.Repeat([]execution.State{{Result: execution.Result{Data: []byte("1")}}}, len(players))
}

// ran returns the players of each execution since the last call.
func (c *crowd) ran() (batches [][]string) {
	synctest.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	batches, c.batches = c.batches, nil
	return batches
}

func TestASmallGroupFollowsEveryChangeInOneExecution(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCrowd(t, 200)
		for range 3 {
			c.changed <- struct{}{}
			if batches := c.ran(); len(batches) != 1 || len(batches[0]) != 200 {
				t.Fatalf("got %d executions, want one for all 200", len(batches))
			}
		}
	})
}

func TestInALargeGroupAPlayersOwnResultGoesAtOnceAndTheOthersFollowWithNoFurtherChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := startCrowd(t, 2000)
		c.touched["7"] <- struct{}{}
		c.changed <- struct{}{}
		if got := fmt.Sprint(c.ran()); got != "[[7]]" {
			t.Errorf("at once: got %.100s, want the player who raced", got)
		}
		time.Sleep(testRest + 2*testGap)
		batches := c.ran()
		if others := slices.Concat(batches...); len(others) != 1999 || slices.Contains(others, "7") || len(batches) != 8 {
			t.Errorf("after a rest: got %d players in %d executions, want the other 1999 in 8", len(others), len(batches))
		}

		time.Sleep(time.Minute)
		c.touched["8"] <- struct{}{}
		c.changed <- struct{}{}
		if all := slices.Concat(c.ran()...); len(all) != 2000 || !slices.Contains(all[:2], "8") {
			t.Errorf("after a quiet minute: got %d players, want all at once, and 8 among the first two", len(all))
		}
	})
}
