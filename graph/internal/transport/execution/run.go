package execution

import (
	"context"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// resolverWork is the work of a field with a resolver, which takes a goroutine
// and a load. Any other field counts as one.
const resolverWork = 8

// A run is the state of one running operation. An operation's cost has to guess
// the length of lists such as a race's entries, and cannot see which fields are
// expensive. So a run also counts the work of its fields, and stops at a limit.
type run struct {
	shortcut func(context.Context, any) (graphql.Marshaler, int)
	maxWork  int64
	work     atomic.Int64 // for the current result
	logged   atomic.Bool  // whether the current result has logged a fault
	ending   atomic.Pointer[error]
	deadline *eventTimer // nil unless the subscription is one client's own
	stored   []string    // the mutations that have succeeded, which run one at a time

	blanks               *blanks // nil unless the run serves many players' subscriptions
	recalled, remembered any     // see [Remember]
}

type runKey struct{}

func runOf(ctx context.Context) *run {
	r, _ := ctx.Value(runKey{}).(*run)
	return r
}

// EndWithError makes a subscription end with err, where it would have
// completed. Its resolver calls it with the context that it was given, and then
// closes its channel. Events that were sent before are delivered first.
func EndWithError(ctx context.Context, err error) {
	if r := runOf(ctx); r != nil && err != nil {
		r.ending.CompareAndSwap(nil, &err)
	}
}

var errOverrun = domain.Errorf(domain.CodeLimitExceeded, "", "the answer grew far past the cost limit; ask for smaller pages or fewer fields")

func (r *run) overrun() bool { return r.work.Load() > r.maxWork }

func (r *run) resolveField(ctx context.Context, next graphql.Resolver) (any, error) {
	r.deadline.start()
	work := int64(document.FieldCost)
	field := graphql.GetFieldContext(ctx)
	if field != nil && field.IsResolver {
		work = resolverWork
	}
	if r.work.Add(work) > r.maxWork {
		return nil, errOverrun
	}
	if inapplicable(field) {
		return nil, nil
	}
	if r.blanks != nil && r.blanks.op.ShowsPlayer(field.Field.Field) {
		return r.blanks.leave(ctx, next)
	}
	value, err := next(ctx)
	if err != nil {
		return nil, err
	}
	if field != nil && field.Object == "Mutation" {
		r.stored = append(r.stored, field.Field.Alias)
	}
	if r.shortcut != nil {
		if written, fields := r.shortcut(ctx, value); written != nil {
			r.work.Add(int64(fields * document.FieldCost))
			return written, nil
		}
	}
	return withoutDefer(value), nil
}

func resolveRoot(ctx context.Context, next graphql.RootResolver) graphql.Marshaler { return next(ctx) }
