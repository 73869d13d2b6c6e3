package graph

import (
	"context"
	"math"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/graph/internal/model"
)

func (r questionResolver) Shown(ctx context.Context, q *model.Question) (bool, error) {
	return r.load.shown.get(ctx, q.ID)
}

func (r questionResolver) AnswerCount(ctx context.Context, q *model.Question) (int32, error) {
	f, err := r.figures(ctx, q)
	return int32(min(f.Answers, math.MaxInt32)), err
}

func (r questionResolver) CorrectRate(ctx context.Context, q *model.Question) (*float64, error) {
	f, err := r.figures(ctx, q)
	return f.CorrectRate, err
}

func (r questionResolver) OptionShares(ctx context.Context, q *model.Question) ([]float64, error) {
	f, err := r.figures(ctx, q)
	return f.Shares, err
}

func (r questionResolver) Suspect(ctx context.Context, q *model.Question) (bool, error) {
	f, err := r.figures(ctx, q)
	return f.Suspect(), err
}

func (r questionResolver) SuspectedOption(ctx context.Context, q *model.Question) (*int32, error) {
	f, err := r.figures(ctx, q)
	if !f.Suspect() {
		return nil, err
	}
	return new(int32(*f.SuspectedOption)), err
}

func (r questionResolver) figures(ctx context.Context, q *model.Question) (quiz.Figures, error) {
	tally, err := r.load.tally.get(ctx, q.ID)
	return tally.Figures(q.Stored), err
}
