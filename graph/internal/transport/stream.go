package transport

import (
	"context"
	"sync"

	"github.com/vektah/gqlparser/v2/ast"
)

// sink is the client's end of one operation, on a websocket or an event stream.
// Its methods block while the client is behind, up to the write deadline, and
// do nothing once the operation or the connection has ended.
type sink interface {
	next(payload []byte)
	fail(r result)
	complete()
}

// start runs op in the background, for a client whose connection is open. The
// caller must call stop, also when the operation has ended by itself.
func (h *Handler) start(ctx context.Context, op *operation, to sink) (stop func(), err error) {
	if !op.is(ast.Subscription) {
		return h.spawn(ctx, func(ctx context.Context) { h.answerOnce(ctx, op, to) }), nil
	}
	c := op.caller
	if err := h.addresses.hold(c); err != nil {
		return nil, err
	}
	h.metrics.subscriptions.Inc()
	var end func()
	if op.shared() {
		end = h.live.join(op, to)
	} else {
		end = h.spawn(ctx, func(ctx context.Context) { h.relay(ctx, op, to) })
	}
	return sync.OnceFunc(func() {
		end()
		h.addresses.release(c)
		h.metrics.subscriptions.Dec()
	}), nil
}

func (h *Handler) spawn(ctx context.Context, run func(context.Context)) context.CancelFunc {
	ctx, cancel := context.WithCancel(ctx)
	h.running.Go(func() { run(ctx) })
	return cancel
}

func (h *Handler) answerOnce(ctx context.Context, op *operation, to sink) {
	switch r := h.settle(op, h.execute(ctx, op)); {
	case ctx.Err() != nil:
	case r.failed():
		to.fail(r)
	default:
		to.next(r.encode())
		to.complete()
	}
}

// relay sends a subscription's events in order. It takes the next one only when
// the client has taken the last, so a slow client holds back its own resolver.
func (h *Handler) relay(ctx context.Context, op *operation, to sink) {
	next := h.results(ctx, op)
	for {
		switch r, ok := next(); {
		case ctx.Err() != nil:
			return // "complete" would tell a client not to come back after a shutdown
		case !ok:
			to.complete()
			return
		case r.failed():
			to.fail(r)
			return
		default:
			to.next(r.encode())
			h.addresses.pace(ctx, op.caller, r.work)
		}
	}
}
