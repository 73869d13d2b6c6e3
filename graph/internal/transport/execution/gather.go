package execution

import (
	"context"
	"runtime"
	"sync"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/meter"
	"github.com/pitboard/pitboard/server/telemetry"
)

const (
	// gatherPatience is how long a call waits for the one before it, so that a
	// slow or silent one holds up only its own callers.
	gatherPatience = 5 * time.Millisecond
	// crowd is how many callers make it worth beginning a call beside the one before it. The
	// store then works on one while the node is busy with the other's reply.
	crowd = 8
	// maxGathered is the most keys that a call takes from several requests.
	maxGathered = 500
)

// A Gatherer joins the reads of concurrent requests into one call to a store. While a
// topic has a call under way, its next call gathers all who come. So an idle node adds
// no delay, and a busy one pays for a round trip once for many. A call begins after
// its last caller has come, so each of them reads all that was written before.
type Gatherer[Topic comparable, K, V any] struct {
	fetch func(context.Context, Topic, []K) ([]V, error)

	mu     sync.Mutex
	newest map[Topic]*gathering[K, V]
}

// A gathering is one call. The gatherer's lock guards it until it has begun.
type gathering[K, V any] struct {
	keys    []K
	joined  []context.Context // of the callers
	callers int               // who still wait
	begun   bool
	cancel  context.CancelFunc

	crowded  chan struct{}   // closed when it has a crowd
	previous <-chan struct{} // the done of the call before it, or nil
	done     chan struct{}   // closed when values and err are set
	values   []V
	err      error
}

// NewGatherer returns a Gatherer whose fetch gives one value for each key.
func NewGatherer[Topic comparable, K, V any](fetch func(context.Context, Topic, []K) ([]V, error)) *Gatherer[Topic, K, V] {
	return &Gatherer[Topic, K, V]{fetch: fetch, newest: map[Topic]*gathering[K, V]{}}
}

// Get returns one value for each key.
func (g *Gatherer[Topic, K, V]) Get(ctx context.Context, topic Topic, keys ...K) ([]V, error) {
	call, at := g.join(ctx, topic, keys)
	select {
	case <-call.done:
		switch {
		case call.err == nil:
			return call.values[at : at+len(keys)], nil
		case len(keys) < len(call.keys) && domain.CodeOf(call.err) != domain.CodeUnavailable:
			return g.fetch(ctx, topic, keys) // Another caller's key may be at fault.
		}
		return nil, call.err
	case <-ctx.Done():
		g.leave(call)
		return nil, ctx.Err()
	}
}

// Now is [Gatherer.Get] in a call of its own.
func (g *Gatherer[Topic, K, V]) Now(ctx context.Context, topic Topic, keys ...K) ([]V, error) {
	return g.fetch(meter.With(ctx, nil), topic, keys)
}

// join adds keys to a topic's next call, and says where they start.
func (g *Gatherer[Topic, K, V]) join(caller context.Context, topic Topic, keys []K) (_ *gathering[K, V], at int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	call := g.newest[topic]
	if call == nil || call.begun || call.callers == 0 || len(call.keys)+len(keys) > maxGathered {
		ctx, cancel := context.WithCancel(context.Background())
		before := call
		call = &gathering[K, V]{cancel: cancel, crowded: make(chan struct{}), done: make(chan struct{})}
		if before != nil {
			call.previous = before.done
		}
		g.newest[topic] = call
		go g.run(ctx, topic, call, before)
	}
	at = len(call.keys)
	call.keys = append(call.keys, keys...)
	call.joined = append(call.joined, caller)
	if call.callers++; len(call.joined) == crowd {
		close(call.crowded)
	}
	return call, at
}

// leave ends a call when nobody waits for it any more.
func (g *Gatherer[Topic, K, V]) leave(call *gathering[K, V]) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if call.callers--; call.callers == 0 {
		call.cancel()
	}
}

func (g *Gatherer[Topic, K, V]) run(ctx context.Context, topic Topic, call, before *gathering[K, V]) {
	growStack()
	if before != nil {
		call.awaitTurn(before)
	}
	g.mu.Lock()
	call.begun = true
	g.mu.Unlock()

	defer func() {
		if v := recover(); v != nil { // gqlgen recovers only on the goroutines that it starts.
			call.err = Recovered(ctx, v)
		}
		call.cancel()
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.newest[topic] == call {
			delete(g.newest, topic)
		}
		close(call.done)
	}()
	call.values, call.err = g.fetch(telemetry.Share(ctx, call.joined...), topic, call.keys)
}

// awaitTurn waits for the end of the call before. With a crowd, it waits only until that is alone.
func (call *gathering[K, V]) awaitTurn(before *gathering[K, V]) {
	var alone <-chan struct{}
	for crowded, patience := call.crowded, time.After(gatherPatience); ; {
		select {
		case <-crowded:
			if crowded, alone = nil, before.previous; alone != nil {
				continue
			}
		case <-alone:
		case <-before.done:
		case <-patience:
		}
		return
	}
}

// growStack gives a new goroutine at once the stack that an execution and a call to a store need.
// Growing it on the way down would copy all its frames several times, at a tenth of a call's cost.
//
//go:noinline
func growStack() {
	var room [24 << 10]byte
	runtime.KeepAlive(&room)
}
