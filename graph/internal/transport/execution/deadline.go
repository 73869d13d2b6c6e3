package execution

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// The studio's requests can be far larger than anyone else's, and get time to match.
const (
	// A request has one second more for each of these amounts, up to longestBatch in all.
	bytesPerSecond = 8 << 10
	costPerSecond  = 10_000
	longestBatch   = 10 * time.Minute
	// longestScan is for an operation that reads every player of the league.
	longestScan = time.Hour
)

// timeout returns how long op may run as caller.
func (e *Executor) timeout(op *document.Operation, caller admission.Caller) time.Duration {
	switch {
	case caller.Kind != admission.Studio:
		return e.cfg.Timeout
	case op.ScansLeague():
		return longestScan
	}
	extra := op.Bytes/bytesPerSecond + max(op.Cost, op.BatchCost)/costPerSecond
	return min(e.cfg.StudioTimeout+time.Duration(extra)*time.Second, longestBatch)
}

// An eventTimer is the deadline of a subscription. It runs only while fields are
// being resolved, at the start and for each event, since the wait between two
// events may be of any length. A nil eventTimer does nothing.
type eventTimer struct {
	timeout time.Duration
	expire  context.CancelFunc
	timer   atomic.Pointer[time.Timer]
}

// start may be called for every field. Only the first call since stop counts.
func (t *eventTimer) start() {
	if t == nil || t.timer.Load() != nil {
		return
	}
	if timer := time.AfterFunc(t.timeout, t.expire); !t.timer.CompareAndSwap(nil, timer) {
		timer.Stop()
	}
}

func (t *eventTimer) stop() {
	if t == nil {
		return
	}
	if timer := t.timer.Swap(nil); timer != nil {
		timer.Stop()
	}
}
