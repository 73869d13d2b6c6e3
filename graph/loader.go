package graph

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vikstrous/dataloadgen"

	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

// batchWait is how long a loader gathers keys. Sibling fields start together,
// so it need only cover the scheduling of their goroutines.
const batchWait = time.Millisecond

// A loader fetches values in batches. It holds no state: each execution gets a
// batch and a cache of its own, when it first loads something.
type loader[K comparable, V any] struct {
	fetch func(context.Context, []K) ([]V, error)
	// gathers is set if fetch joins concurrent calls by itself.
	gathers bool
}

// inOrder returns a loader whose fetch gives one value for each key.
func inOrder[K comparable, V any](fetch func(context.Context, []K) ([]V, error)) *loader[K, V] {
	return &loader[K, V]{fetch: fetch}
}

// byKey returns a loader that gives nil for a key that its fetch did not find.
func byKey[K comparable, V any](fetch func(context.Context, []K) (map[K]V, error)) *loader[K, *V] {
	return inOrder(func(ctx context.Context, keys []K) ([]*V, error) {
		found, err := fetch(ctx, keys)
		return slice.Map(keys, func(key K) *V {
			if v, ok := found[key]; ok {
				return &v
			}
			return nil
		}), err
	})
}

// gathered returns a loader that shares its fetches with those of other executions.
func gathered[K comparable, V any](l *loader[K, V]) *loader[K, V] {
	g := execution.NewGatherer(func(ctx context.Context, _ struct{}, keys []K) ([]V, error) { return l.fetch(ctx, keys) })
	return &loader[K, V]{gathers: true, fetch: func(ctx context.Context, keys []K) ([]V, error) { return g.Get(ctx, struct{}{}, keys...) }}
}

// single returns the loader of one value, which an execution fetches only once however often it asks.
func single[V any](fetch func(context.Context) (V, error)) *loader[struct{}, V] {
	return inOrder(func(ctx context.Context, _ []struct{}) ([]V, error) {
		v, err := fetch(ctx)
		return []V{v}, err
	})
}

func (l *loader[K, V]) get(ctx context.Context, key K) (V, error) {
	if inList(ctx) || !l.gathers && !aloneInEvent(ctx) {
		return l.later(ctx, key)()
	}
	// No rows beside it are worth waiting for.
	return scoped(ctx, scopeKey{loader: l, key: key}, func() func() (V, error) {
		return sync.OnceValues(func() (v V, _ error) {
			found, err := l.fetch(ctx, []K{key})
			if err != nil {
				return v, err
			}
			return found[0], nil
		})
	})()
}

func inList(ctx context.Context) bool {
	field := graphql.GetFieldContext(ctx)
	for field != nil && field.Index == nil {
		field = field.Parent
	}
	return field != nil
}

// aloneInEvent reports whether a field is a subscription's, and has no alias above it that could repeat it.
// A stream runs its events one by one, so it would pay [batchWait] for each.
func aloneInEvent(ctx context.Context) bool {
	if graphql.GetOperationContext(ctx).Operation.Operation != ast.Subscription {
		return false
	}
	for f := graphql.GetFieldContext(ctx); f != nil; f = f.Parent {
		if field := f.Field.Field; field != nil && field.Alias != field.Name {
			return false
		}
	}
	return true
}

// later adds a key to the batch, and returns a function that waits for its value.
func (l *loader[K, V]) later(ctx context.Context, key K) func() (V, error) {
	return l.batch(ctx).LoadThunk(ctx, key)
}

func (l *loader[K, V]) batch(ctx context.Context) *dataloadgen.Loader[K, V] {
	return scoped(ctx, scopeKey{loader: l}, func() *dataloadgen.Loader[K, V] {
		return dataloadgen.NewLoader(func(ctx context.Context, keys []K) ([]V, []error) {
			values, err := l.fetch(ctx, keys)
			if err != nil {
				return make([]V, len(keys)), slices.Repeat([]error{err}, len(keys))
			}
			return values, nil
		}, dataloadgen.WithWait(batchWait))
	})
}

// scoped returns what the execution keeps under a key, and makes it the first time.
func scoped[T any](ctx context.Context, key scopeKey, create func() T) T {
	if inMutation(ctx) {
		// Each of a request's mutations must read what the one before it wrote.
		key.mutation = graphql.GetRootFieldContext(ctx)
	}
	s := scopeOf(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	kept, made := s.batches[key].(T)
	if !made {
		if kept = create(); s.batches == nil {
			s.batches = map[scopeKey]any{}
		}
		s.batches[key] = kept
	}
	return kept
}

// A scope holds the batches of one execution, or of one subscription event, and counts what it has exported.
type scope struct {
	mu      sync.Mutex
	batches map[scopeKey]any

	exports, exportedBytes atomic.Int64
}

func scopeOf(ctx context.Context) *scope {
	s, _ := ctx.Value(scopeKey{}).(*scope)
	return s
}

// scopeKey finds a batch in a scope. Its zero value finds the scope in a context.
type scopeKey struct {
	loader   any
	key      any // nil for a loader's batch
	mutation *graphql.RootFieldContext
}

func withLoaders(ctx context.Context) context.Context {
	return context.WithValue(ctx, scopeKey{}, &scope{})
}
