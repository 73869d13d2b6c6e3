package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Difficulties returns those of some questions.
func (r Reader) Difficulties(ctx context.Context, ids []string) (map[string]quiz.Difficulty, error) {
	questions, err := r.Questions(ctx, ids)
	difficulties := make(map[string]quiz.Difficulty, len(questions))
	for id, q := range questions {
		difficulties[id] = q.Difficulty
	}
	return difficulties, err
}

// LockDifficulties locks some questions, and returns their difficulties.
func (tx *Tx) LockDifficulties(ctx context.Context, ids []string) (map[string]quiz.Difficulty, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := tx.q.LockDifficulties(ctx, ids)
	difficulties := make(map[string]quiz.Difficulty, len(rows))
	for _, row := range rows {
		difficulties[row.ID] = quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight}
	}
	return difficulties, err
}

// SaveDifficulties stores the difficulties of locked questions.
func (tx *Tx) SaveDifficulties(ctx context.Context, difficulties map[string]quiz.Difficulty) {
	if len(difficulties) == 0 {
		return
	}
	ids := slices.Collect(maps.Keys(difficulties))
	tx.check(tx.q.UpdateDifficulties(ctx, queries.UpdateDifficultiesParams{
		Ids:          ids,
		Difficulties: column(ids, func(id string) float64 { return difficulties[id].Logits }),
		Weights:      column(ids, func(id string) float64 { return difficulties[id].Weight }),
	}))
}
