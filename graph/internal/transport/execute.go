package transport

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// A cost has to guess the length of lists such as a race's entries, and cannot
// see which fields are dear. So the work of the fields that run is counted too.
const (
	// overrunFactor is how far past its caller's cost limit that work may go.
	overrunFactor = 2
	// resolverWork is that of a field with a resolver, which takes a goroutine and a load.
	resolverWork = 8
)

// execution is the state of one running operation.
type execution struct {
	shortcut func(context.Context, any) (graphql.Marshaler, int)
	maxWork  int64
	work     atomic.Int64 // for the current result
	logged   atomic.Bool  // one fault fails many fields, and is logged once
	ending   atomic.Pointer[error]
}

type executionKey struct{}

func executionOf(ctx context.Context) *execution {
	e, _ := ctx.Value(executionKey{}).(*execution)
	return e
}

// EndWithError makes a subscription end with err, where it would have
// completed. Its resolver calls it with the context that it was given, and then
// closes its channel. Events that were sent before are delivered first.
func EndWithError(ctx context.Context, err error) {
	if e := executionOf(ctx); e != nil && err != nil {
		e.ending.CompareAndSwap(nil, &err)
	}
}

var errOverrun = exceeded("the answer grew far past the cost limit; ask for smaller pages or fewer fields")

func (e *execution) overrun() bool { return e.work.Load() > e.maxWork }

func (e *execution) resolveField(ctx context.Context, next graphql.Resolver) (any, error) {
	work := int64(fieldCost)
	field := graphql.GetFieldContext(ctx)
	if field != nil && field.IsResolver {
		work = resolverWork
	}
	if e.work.Add(work) > e.maxWork {
		return nil, errOverrun
	}
	if inapplicable(field) {
		return nil, nil
	}
	value, err := next(ctx)
	if err == nil && e.shortcut != nil {
		if written, fields := e.shortcut(ctx, value); written != nil {
			e.work.Add(int64(fields * fieldCost))
			return written, nil
		}
	}
	return value, err
}

func resolveRoot(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) }

// results starts op, and returns a function that waits for its next result and
// reports false when there is none left. A result without data is the last.
func (h *Handler) results(ctx context.Context, op *operation) func() (result, bool) {
	e := &execution{shortcut: h.cfg.Shortcut, maxWork: int64(overrunFactor * op.caller.maxCost())}
	ctx = context.WithValue(ctx, executionKey{}, e)
	var responses graphql.ResponseHandler

	return func() (r result, ok bool) {
		defer func() {
			if p := recover(); p != nil {
				r, ok = h.failure(ctx, recovered(ctx, p)), true
			}
			r.work = int(e.work.Load())
		}()
		e.work.Store(0)
		e.logged.Store(false)
		if responses == nil {
			responses, ctx = h.executor.DispatchOperation(h.cfg.Scope(ctx), &graphql.OperationContext{
				RawQuery:               op.doc.text,
				Doc:                    op.doc.ast,
				Operation:              op.definition,
				OperationName:          op.definition.Name,
				Variables:              op.variables,
				RecoverFunc:            recovered,
				ResolverMiddleware:     e.resolveField,
				RootResolverMiddleware: resolveRoot,
			})
		}
		eventCtx := ctx
		if op.is(ast.Subscription) {
			eventCtx = h.cfg.Scope(ctx)
		}
		response := responses(eventCtx)
		switch ending := e.ending.Load(); {
		case e.overrun():
			return h.failure(ctx, errOverrun), true
		case response != nil:
			h.metrics.countErrors(response.Errors)
			return result{data: response.Data, errors: response.Errors}, true
		case ending != nil:
			return h.failure(ctx, *ending), true
		}
		return result{}, false
	}
}

// execute runs op for its first result.
func (h *Handler) execute(ctx context.Context, op *operation) result {
	defer h.metrics.observe(op, time.Now())
	var cancel context.CancelFunc
	if op.caller.service {
		ctx, cancel = context.WithCancel(ctx)
	} else {
		ctx, cancel = context.WithTimeout(ctx, h.timing.execute)
	}
	defer cancel()
	r, ok := h.results(ctx, op)()
	if !ok {
		return h.failure(ctx, errInterrupted)
	}
	return r
}

// settle charges op's caller for the work that its cost did not foresee.
func (h *Handler) settle(op *operation, r result) result {
	h.addresses.charge(op.caller, (r.work-op.cost)/costPerRequest)
	return r
}

// executeShared runs op as nobody, for a result that anyone may be given.
func (h *Handler) executeShared(ctx context.Context, op *operation) result {
	anonymous, _, err := h.cfg.Authenticate(ctx, "")
	if err != nil {
		return h.failure(ctx, err)
	}
	public := *op
	public.caller = caller{}
	return h.execute(anonymous, &public)
}

// failure is the result of a request that err stopped as a whole.
func (h *Handler) failure(ctx context.Context, err error) result {
	list, ok := errors.AsType[gqlerror.List](err)
	if !ok {
		list = gqlerror.List{h.present(ctx, err)}
	}
	h.metrics.countErrors(list)
	return result{errors: list}
}
