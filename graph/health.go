package graph

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/graph/internal/model"
)

// Health is the part of the [Record] that says how far the boards trail it.
type Health interface {
	// BoardLag returns the age of the oldest write that is not on the boards, or zero.
	BoardLag(ctx context.Context) (time.Duration, error)
}

func (r queryResolver) Health(ctx context.Context) (*model.Health, error) {
	lag, err := r.league.BoardLag(ctx)
	return &model.Health{Now: r.now(), BoardsAvailable: r.boards.Ready() == nil && r.boards.CreaturesReady() == nil, BoardLagSeconds: lag.Seconds()}, err
}
