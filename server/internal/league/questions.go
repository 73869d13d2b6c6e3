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
	return l.saveQuestions(ctx, each(questions, questionID), func(map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error) {
		return questions, marques, nil
	})
}

// EditQuestions changes some fields of stored questions, all or none, and returns them in the order given.
func (l *League) EditQuestions(ctx context.Context, changes []domain.QuestionChange) ([]quiz.Question, error) {
	ids := each(changes, func(c domain.QuestionChange) string { return c.ID })
	return l.saveQuestions(ctx, ids, func(stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error) {
		return l.rules.ChangeQuestions(changes, stored)
	})
}

// A rewrite returns the questions to store, and the marques that they name, given those of them that exist.
type rewrite func(stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error)

func (l *League) saveQuestions(ctx context.Context, ids []string, edit rewrite) ([]quiz.Question, error) {
	var after map[string]quiz.Question
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		before, err := tx.LockQuestions(ctx, ids)
		if err != nil {
			return err
		}
		questions, marques, err := edit(before)
		if err != nil {
			return err
		}
		if after, err = tx.SaveQuestions(ctx, questions, marques); err != nil {
			return err
		}
		l.audit(ctx, tx, each(ids, func(id string) domain.Act { return domain.ActOnQuestion(before[id], after[id]) })...)
		return nil
	})
	return each(ids, func(id string) quiz.Question { return after[id] }), err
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
