package graph

import (
	"context"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/leaderboard"
)

// catchUpPatience is how long a mutation's reply waits for the boards.
const catchUpPatience = time.Second

// catchUp makes what a mutation's reply reads from the boards include that
// mutation. It waits once for each mutation, and not at all in a query. If the
// boards are slow or away, the reply has what they can give.
func (r *resolver) catchUp(ctx context.Context) {
	if inMutation(ctx) {
		_, _ = r.load.caughtUp.get(ctx, struct{}{})
	}
}

func awaitBoards(boards *leaderboard.Boards) func(context.Context) (struct{}, error) {
	return func(ctx context.Context) (struct{}, error) {
		ctx, cancel := context.WithTimeout(ctx, catchUpPatience)
		defer cancel()
		return struct{}{}, boards.CatchUp(ctx)
	}
}

func inMutation(ctx context.Context) bool {
	return graphql.GetOperationContext(ctx).Operation.Operation == ast.Mutation
}
