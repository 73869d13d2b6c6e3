package transport

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"

	"github.com/pitboard/pitboard/domain"
)

const boardSubscription = "subscription{board}"

// settle waits until no live query is running or due.
func (f *fixture) settle() {
	f.t.Helper()
	eventually(f.t, "the live queries rest", func() bool {
		f.live.mu.Lock()
		defer f.live.mu.Unlock()
		for _, q := range f.live.queries {
			if q.running {
				return false
			}
		}
		return true
	})
}

func TestSubscribersOfOneSelectionShareOneAnonymousExecution(t *testing.T) {
	f := start(t)
	var clients []*client
	for i := range 20 {
		c := f.connect("player").subscribe(fmt.Sprint(i), boardSubscription)
		c.expect("first")
		clients = append(clients, c)
	}
	other := f.connect("").subscribe("1", `subscription{board(name:"other")}`)
	other.expect("otherfirst")
	f.settle()

	var runs atomic.Int64
	f.resolveBoardWith(func(ctx context.Context, name string) (string, error) {
		runs.Add(1)
		return fmt.Sprint(name, "second", ctx.Value(tokenKey{})), nil
	})
	for i, c := range clients {
		c.expect(fmt.Sprintf(`{"type":"next","id":"%d","payload":{"data":{"board":"second"}}}`, i))
	}
	other.expect("othersecond")
	equal(t, "executions", runs.Load(), 2)

	for _, c := range append(clients, other) {
		_ = c.conn.Close()
	}
	eventually(t, "nothing is left", func() bool { return testutil.ToFloat64(f.metrics.liveQueries) == 0 })
}

func TestUnchangedResultIsNotSentAgain(t *testing.T) {
	f := start(t)
	c := f.connect("").subscribe("1", boardSubscription)
	c.expect("first")
	f.set("first")
	eventually(t, "it has run again", func() bool { return f.boardRuns.Load() >= 2 })
	f.set("second")
	c.expect("second")
}

func TestPollFindsAChangeThatNobodyAnnounced(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.poll = time.Millisecond })
	f.resolveBoardWith(func(context.Context, string) (string, error) {
		return fmt.Sprint("run ", min(f.boardRuns.Load(), 5)), nil
	})
	c := f.connect("").subscribe("1", boardSubscription)
	for !strings.Contains(c.expect(), "run 5") {
	}
}

func TestSubscribersWaitOutAnOutageAndANewcomerGetsNothingStale(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.retry = time.Millisecond })
	var state atomic.Value
	state.Store("before")
	f.resolveBoardWith(func(context.Context, string) (string, error) {
		if s := state.Load().(string); s != "" {
			return s, nil
		}
		return "", domain.Unavailable("the board", nil)
	})
	old := f.connect("").subscribe("1", boardSubscription)
	old.expect("before")

	state.Store("") // with no notice, as when Redis stops
	newcomer := f.connect("").subscribe("1", boardSubscription)
	eventually(t, "it has been tried a few times", func() bool { return f.boardRuns.Load() > 5 })
	old.expectNothing()
	newcomer.expectNothing()

	state.Store("after")
	old.expect("after")
	newcomer.expect("after")
}

func TestBoardThatCannotRunEndsItsSubscriptions(t *testing.T) {
	f := start(t)
	c := f.connect("").subscribe("1", boardSubscription)
	c.expect("first")
	f.resolveBoardWith(func(context.Context, string) (string, error) { return "", domain.Invalid("board.marque", "is unknown") })
	c.expect(`"type":"error"`, `"field":"board.marque"`)
	c.subscribe("1", boardSubscription).expect(`"type":"error"`)
	f.set("second")
	c.subscribe("1", boardSubscription).expect("second")
}

func TestStuckSelectionsOfOneAddressHoldUpNoOthers(t *testing.T) {
	f := start(t, rateLimit(1000), func(_ *Config, t *timing) { t.execute = time.Hour })
	f.resolveBoardWith(func(ctx context.Context, name string) (string, error) {
		if name != "" {
			<-ctx.Done()
		}
		return "first", nil
	})
	for i := range cap(f.live.turns) {
		f.connect("").subscribe("1", fmt.Sprintf(`subscription{board(name:"stuck %d")}`, i)).expectNothing()
	}
	f.connect("service").subscribe("1", boardSubscription).expect("first")
}

// flood changes the board until the kernel's buffers for a stalled client are
// full, while reader sees every state. It returns the last state's name.
func (f *fixture) flood(reader *client, until func(round int) bool) string {
	f.t.Helper()
	padding := strings.Repeat(".", 1<<20)
	for round := 0; ; round++ {
		state := fmt.Sprintf("state %d.", round)
		f.set(state + padding)
		reader.expect(state)
		if until(round) {
			return state
		}
	}
}

func TestSlowReaderSkipsToTheNewestStateAndDelaysNobody(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.write, t.silence = time.Hour, time.Hour })
	slow, quick := f.connect("").subscribe("1", boardSubscription), f.connect("").subscribe("1", boardSubscription)
	slow.expect("first")
	quick.expect("first")

	const rounds = 40
	last := f.flood(quick, func(round int) bool { return round == rounds })
	received := 1
	for !strings.Contains(slow.expect(), last) {
		received++
	}
	if received >= rounds {
		t.Errorf("the slow reader was sent %d of %d states", received, rounds)
	}
}

func TestStalledReadersAreDropped(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.write = 2 * time.Second })
	f.connect("").subscribe("1", boardSubscription).expect("first")
	f.events(boardSubscription).expect("next", "first")
	quick := f.connect("").subscribe("1", boardSubscription)
	quick.expect("first")

	f.flood(quick, func(round int) bool { return round == 20 })
	eventually(t, "both are dropped", func() bool {
		return testutil.ToFloat64(f.metrics.dropped.WithLabelValues(droppedSlow)) == 2 && testutil.ToFloat64(f.metrics.sockets) == 1
	})
	equal(t, "subscriptions", testutil.ToFloat64(f.metrics.subscriptions), 1)
}

func TestAddressesThatShareStuckSelectionsStillQueueInTheirLanes(t *testing.T) {
	f := start(t, rateLimit(1000), func(_ *Config, t *timing) { t.execute = time.Hour })
	f.live.turns = make(chan struct{}, 2*laneWidth+1)
	var stuck atomic.Int32
	f.resolveBoardWith(func(ctx context.Context, name string) (string, error) {
		if name != "quick" {
			stuck.Add(1)
			<-ctx.Done()
		}
		return name, nil
	})
	join := func(address, name string, to sink) {
		op, err := f.prepare(caller{address: netip.MustParseAddr(address)}, &params{Query: `subscription{board(name:"` + name + `")}`})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(f.live.join(op, to))
	}
	for i := range 50 {
		join("192.0.2.1", fmt.Sprint(i), discard{})
		join("192.0.2.2", fmt.Sprint(i), discard{})
	}
	eventually(t, "a lane is full", func() bool { return stuck.Load() >= laneWidth })

	f.connect("").subscribe("1", `subscription{board(name:"quick")}`).expect("quick")
	if n := stuck.Load(); n > 2*laneWidth {
		t.Errorf("two addresses hold %d turns, want at most %d", n, 2*laneWidth)
	}
}

func TestSharedSelectionGoesByItsQuietestLane(t *testing.T) {
	busy, quiet := newLane(), newLane()
	defer busy.enter()()
	shared := lanes{busy: 500, quiet: 1}
	equal(t, "with a quiet subscriber", shared.quietest(), quiet)
	shared.remove(quiet)
	equal(t, "once that has left", shared.quietest(), busy)
	shared[nil]++
	equal(t, "with an exempt one", shared.quietest(), nil)
}

type discard struct{}

func (discard) next([]byte) {}
func (discard) fail(result) {}
func (discard) complete()   {}
