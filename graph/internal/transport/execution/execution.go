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
	"github.com/pitboard/pitboard/server/meter"
)

// largeAnswersCost is the total cost of the operations that run at once, among
// those that cost more than anyone but the studio may ask.
const largeAnswersCost = 100_000

// Config is what an [Executor] needs. Shortcut and Metrics may be nil.
type Config struct {
	Schema graphql.ExecutableSchema
	// Scope attaches what lives for one execution or one subscription event.
	Scope func(context.Context) context.Context
	// Shortcut may give the JSON for a field's resolved value, so that gqlgen
	// need not run the fields under it. Those fields still count as work.
	Shortcut func(ctx context.Context, value any) (_ graphql.Marshaler, fields int)
	// Timeout is how long an operation, or one event of a subscription, may take.
	// StudioTimeout takes its place for the studio's smallest queries and mutations.
	Timeout, StudioTimeout time.Duration

	Log     *slog.Logger
	Metrics prometheus.Registerer
}

// An Executor runs the operations of one schema.
type Executor struct {
	cfg          Config
	gqlgen       *executor.Executor
	metrics      *metrics
	largeAnswers *admission.Budget
	personal     *Gatherer[document.Key, *document.Operation, State]
}

// New returns an Executor, and registers its metrics.
func New(cfg Config) *Executor {
	e := &Executor{
		cfg: cfg, gqlgen: executor.New(cfg.Schema), metrics: newMetrics(cfg.Schema.Schema(), cfg.Metrics),
		largeAnswers: admission.NewBudget(admission.MaxPublicCost, largeAnswersCost),
	}
	e.personal = NewGatherer(e.executeAlike)
	e.gqlgen.SetErrorPresenter(e.presentFieldError)
	e.gqlgen.SetRecoverFunc(Recovered)
	return e
}

// Execute runs a query or a mutation for its caller.
func (e *Executor) Execute(ctx context.Context, op *document.Operation) Result {
	return e.execute(ctx, op, op.Caller)
}

// ExecuteShared runs a query anonymously, for a result that anyone may be given.
// Others may be waiting for that result, so it goes on when its own caller leaves.
func (e *Executor) ExecuteShared(ctx context.Context, op *document.Operation) Result {
	return e.execute(context.WithoutCancel(ctx), op, admission.Caller{})
}

// execute runs op as caller, and charges its own caller for the work that its cost did not foresee.
func (e *Executor) execute(ctx context.Context, op *document.Operation, caller admission.Caller) (r Result) {
	if op.Personal() && op.Shareable() {
		r = e.executePersonal(ctx, op)
	} else {
		r = e.first(ctx, op, caller, &run{}).Result
	}
	op.Caller.ChargeCost(r.work - op.Cost)
	return r
}

// first runs op as caller, for its first result.
func (e *Executor) first(ctx context.Context, op *document.Operation, caller admission.Caller, r *run) State {
	release, err := e.largeAnswers.Take(ctx, max(op.Cost, op.BatchCost))
	if err != nil {
		return State{Result: e.Failure(ctx, err)}
	}
	defer release()
	defer e.metrics.observe(op, time.Now())
	ctx, cancel := context.WithTimeout(ctx, e.timeout(op, caller))
	defer cancel()
	next := e.results(ctx, op, caller, r)
	result, ok := next()
	e.metrics.charged.Add(float64(max(op.Cost, result.work)))
	if !ok {
		return State{Result: e.Failure(ctx, errInterrupted)}
	}
	return r.state(ctx, result, next)
}

// results starts op, and returns a function that waits for its next result and
// reports false when there is none left. A result without data is the last.
func (e *Executor) results(ctx context.Context, op *document.Operation, caller admission.Caller, r *run) func() (Result, bool) {
	// A batch that was accepted may do all the work that its cost foresaw.
	r.shortcut, r.maxWork = e.cfg.Shortcut, int64(max(caller.MaxWork(), resolverWork*op.BatchCost))
	if r.caller = caller; caller.Kind != admission.Studio {
		r.reads = meter.New(caller.MaxWork())
	}
	ctx = context.WithValue(meter.With(admission.WithPrincipal(ctx, caller.Principal), r.reads), runKey{}, r)
	var responses graphql.ResponseHandler

	return func() (result Result, ok bool) {
		defer func() {
			if p := recover(); p != nil {
				result, ok = e.failure(ctx, Recovered(ctx, p)), true
			}
			r.deadline.stop()
			result = reportStored(result, r.stored)
			result.work = int(r.spent())
			if !r.gathered {
				e.count(ctx, result)
			}
		}()
		r.work.Store(0)
		r.reads.Reset()
		r.logged.Store(false)
		if responses == nil {
			operation := op.Context()
			operation.RecoverFunc, operation.ResolverMiddleware, operation.RootResolverMiddleware = Recovered, r.resolveField, resolveRoot
			responses, ctx = e.gqlgen.DispatchOperation(e.cfg.Scope(ctx), operation)
			r.deadline.stop()
		}
		eventCtx := ctx
		if op.Kind() == ast.Subscription {
			eventCtx = e.cfg.Scope(ctx)
		}
		response := responses(eventCtx)
		switch ending := r.ending.Load(); {
		case r.overrun():
			return e.failure(ctx, meter.ErrSpent), true
		case response != nil:
			return Result{Data: response.Data, Errors: response.Errors}, true
		case ending != nil:
			return e.failure(ctx, *ending), true
		}
		return Result{}, false
	}
}
