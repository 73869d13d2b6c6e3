package graph

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

func TestAnEventWaitsForABatchOnlyInAListOrUnderAnAlias(t *testing.T) {
	named := func(alias string) *graphql.FieldContext {
		return &graphql.FieldContext{Field: graphql.CollectedField{Field: &ast.Field{Name: "race", Alias: alias}}}
	}
	echo := inOrder(func(_ context.Context, keys []int) ([]int, error) { return keys, nil })
	for name, c := range map[string]struct {
		parent *graphql.FieldContext
		want   time.Duration
	}{"alone": {named("race"), 0}, "in a list": {&graphql.FieldContext{Index: new(0)}, batchWait}, "under an alias": {named("a"), batchWait}} {
		synctest.Test(t, func(t *testing.T) {
			ctx := graphql.WithOperationContext(withLoaders(t.Context()), &graphql.OperationContext{Operation: &ast.OperationDefinition{Operation: ast.Subscription}})
			start := time.Now()
			got, err := echo.get(graphql.WithFieldContext(graphql.WithFieldContext(ctx, c.parent), named("race")), 7)
			if waited := time.Since(start); got != 7 || err != nil || waited != c.want {
				t.Errorf("%s: got %d and %v after %v, want 7 after %v", name, got, err, waited, c.want)
			}
		})
	}
}
