package transport

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

const boardSubscription = "subscription{board}"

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

	f.resolveBoardWith(func(ctx context.Context, name string) (string, error) {
		return fmt.Sprint(name, "second", admission.PrincipalOf(ctx).Token), nil
	})
	for i, c := range clients {
		c.expect(fmt.Sprintf(`{"type":"next","id":"%d","payload":{"data":{"board":"second"}}}`, i))
	}
	other.expect("othersecond")
	equal(t, "live queries", f.metric("pitboard_live_selections", ""), 2)

	for _, c := range append(clients, other) {
		_ = c.conn.Close()
	}
	eventually(t, "nothing is left", func() bool { return f.metric("pitboard_live_selections", "") == 0 })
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
		return f.metric("pitboard_dropped_clients_total", droppedSlow) == 2 && f.metric("pitboard_sockets", "") == 1
	})
	equal(t, "subscriptions", f.metric("pitboard_subscribers", ""), 1)
}
