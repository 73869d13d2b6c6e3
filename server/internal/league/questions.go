package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// UpsertQuestions adds or edits questions, all or none, and returns them in the order given.
func (l *League) UpsertQuestions(ctx context.Context, edits []domain.QuestionEdit) ([]quiz.Question, error) {
	questions, marques, err := l.rules.Questions(edits)
	if err != nil {
		return nil, err
	}
	var stored map[string]quiz.Question
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		stored, err = tx.SaveQuestions(ctx, questions, marques)
		return err
	})
	return each(questions, func(q quiz.Question) quiz.Question { return stored[q.ID] }), err
}
