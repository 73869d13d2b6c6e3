// Package execution runs a checked operation through gqlgen, within its limits
// on work and time, and gives every error the shape that clients see.
package execution

import (
	"context"
	"log/slog"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// Config is what an [Executor] needs. Shortcut and Metrics may be nil.
type Config struct {
	Schema graphql.ExecutableSchema
	// Scope attaches what lives for one execution or one subscription event.
	Scope func(context.Context) context.Context
	// Shortcut may give the JSON for a field's resolved value, so that gqlgen
	// need not run the fields under it. Those fields still count as work.
	Shortcut func(ctx context.Context, value any) (_ graphql.Marshaler, fields int)
	// Timeout is how long an operation may run, unless the studio sent it.
	Timeout time.Duration

	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// An Executor runs the operations of one schema.
type Executor struct {
	cfg     Config
	gqlgen  *executor.Executor
	metrics *metrics
}

// New returns an Executor, and registers its metrics.
func New(cfg Config) *Executor {
	e := &Executor{cfg: cfg, gqlgen: executor.New(cfg.Schema), metrics: newMetrics(cfg.Metrics)}
	e.gqlgen.SetErrorPresenter(e.presentFieldError)
	e.gqlgen.SetRecoverFunc(Recovered)
	return e
}

// Execute runs a query or a mutation for its caller.
func (e *Executor) Execute(ctx context.Context, op *document.Operation) Result {
	return chargeExtraWork(op, e.first(ctx, op, op.Caller))
}

// ExecuteShared runs a query anonymously, for a result that anyone may be given.
// Others may be waiting for that result, so it goes on when its own caller leaves.
func (e *Executor) ExecuteShared(op *document.Operation) Result {
	return chargeExtraWork(op, e.Refresh(context.Background(), op))
}

// Refresh runs op anonymously for its first result, and charges nobody.
func (e *Executor) Refresh(ctx context.Context, op *document.Operation) Result {
	return e.first(ctx, op, admission.Caller{})
}

// chargeExtraWork charges op's caller for the work that its cost did not foresee.
func chargeExtraWork(op *document.Operation, r Result) Result {
	op.Caller.ChargeCost(r.work - op.Cost)
	return r
}

// first runs op as caller, for its first result.
func (e *Executor) first(ctx context.Context, op *document.Operation, caller admission.Caller) Result {
	defer e.metrics.observe(op, time.Now())
	var cancel context.CancelFunc
	if caller.Kind == admission.Studio {
		ctx, cancel = context.WithCancel(ctx)
	} else {
		ctx, cancel = context.WithTimeout(ctx, e.cfg.Timeout)
	}
	defer cancel()
	r, ok := e.results(ctx, op, caller)()
	if !ok {
		return e.Failure(ctx, errInterrupted)
	}
	return r
}

// results starts op, and returns a function that waits for its next result and
// reports false when there is none left. A result without data is the last.
func (e *Executor) results(ctx context.Context, op *document.Operation, caller admission.Caller) func() (Result, bool) {
	r := &run{shortcut: e.cfg.Shortcut, maxWork: int64(caller.MaxWork())}
	ctx = context.WithValue(admission.WithPrincipal(ctx, caller.Principal), runKey{}, r)
	var responses graphql.ResponseHandler

	return func() (result Result, ok bool) {
		defer func() {
			if p := recover(); p != nil {
				result, ok = e.Failure(ctx, Recovered(ctx, p)), true
			}
			result.work = int(r.work.Load())
		}()
		r.work.Store(0)
		r.logged.Store(false)
		if responses == nil {
			operation := op.Context()
			operation.RecoverFunc, operation.ResolverMiddleware, operation.RootResolverMiddleware = Recovered, r.resolveField, resolveRoot
			responses, ctx = e.gqlgen.DispatchOperation(e.cfg.Scope(ctx), operation)
		}
		eventCtx := ctx
		if op.Kind() == ast.Subscription {
			eventCtx = e.cfg.Scope(ctx)
		}
		response := responses(eventCtx)
		switch ending := r.ending.Load(); {
		case r.overrun():
			return e.Failure(ctx, errOverrun), true
		case response != nil:
			e.metrics.countErrors(response.Errors)
			return Result{Data: response.Data, Errors: response.Errors}, true
		case ending != nil:
			return e.Failure(ctx, *ending), true
		}
		return Result{}, false
	}
}
