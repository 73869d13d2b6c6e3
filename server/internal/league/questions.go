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

// UnseenFacts returns how many facts could still count in each pool.
func (l *League) UnseenFacts(ctx context.Context, pools []domain.FactPool) ([]int32, error) {
	seen, edition, err := l.store.SeenQuestions(ctx, each(pools, func(p domain.FactPool) domain.PlayerID { return p.Player }))
	if err != nil {
		return nil, err
	}
	bank, err := l.catalogs.forReader(ctx, l.store.Reader, edition)
	if err != nil {
		return nil, err
	}
	known := make(map[domain.PlayerID]questionSet, len(seen))
	return each(pools, func(p domain.FactPool) int32 {
		if known[p.Player] == nil {
			known[p.Player] = bank.withTwins(seen[p.Player])
		}
		return int32(bank.facts[filter{verifiedOnly: true, marque: p.Marque}].countOutside(known[p.Player]))
	}), nil
}
