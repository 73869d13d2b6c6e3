package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Questions returns those of the questions that exist.
func (s *Store) Questions(ctx context.Context, ids []string) (map[string]quiz.Question, error) {
	return questionsByID(s.read.Questions(ctx, ids))
}

// Marques returns those of the marques that exist.
func (s *Store) Marques(ctx context.Context, ids []string) (map[string]quiz.Marque, error) {
	rows, err := s.read.Marques(ctx, ids)
	marques := make(map[string]quiz.Marque, len(rows))
	for _, row := range rows {
		marques[row.ID] = decodeMarque(row)
	}
	return marques, err
}

// MarquePage returns the first marques whose ids come after one, in order of id.
func (s *Store) MarquePage(ctx context.Context, after string, limit int32) ([]quiz.Marque, error) {
	rows, err := s.read.MarquePage(ctx, queries.MarquePageParams{After: after, MaxRows: limit})
	return column(rows, decodeMarque), err
}

// UnseenFacts returns how many facts could still count in each pool.
func (s *Store) UnseenFacts(ctx context.Context, pools []domain.FactPool) ([]int32, error) {
	return s.read.UnseenFacts(ctx, queries.UnseenFactsParams{
		Players: column(pools, func(p domain.FactPool) int64 { return int64(p.Player) }),
		Marques: column(pools, func(p domain.FactPool) string { return p.Marque }),
	})
}

// UpsertQuestions adds or edits questions, all or none, and returns them in the order given.
func (s *Store) UpsertQuestions(ctx context.Context, edits []domain.QuestionEdit) ([]quiz.Question, error) {
	questions, marques, err := s.rules.Questions(edits)
	if err != nil {
		return nil, err
	}
	ids := column(questions, func(q quiz.Question) string { return q.ID })

	var stored map[string]quiz.Question
	err = s.write(ctx, func(ctx context.Context, tx *txn) error {
		if err := tx.LockBank(ctx); err != nil {
			return err
		}
		old, err := questionsByID(tx.Questions(ctx, ids))
		if err != nil {
			return err
		}
		// An edit changes the counts that it leaves as well as those that it joins.
		versions := slices.AppendSeq(slices.Clone(questions), maps.Values(old))
		facts := column(versions, func(q quiz.Question) string { return q.Fact })
		err = errors.Join(
			tx.CreateMarques(ctx, queries.CreateMarquesParams{
				Ids:   column(marques, func(m quiz.Marque) string { return m.ID }),
				Names: column(marques, func(m quiz.Marque) string { return m.Name }),
			}),
			tx.CountFacts(ctx, queries.CountFactsParams{Facts: facts, Sign: -1}),
			tx.saveQuestions(ctx, questions),
			tx.CountFacts(ctx, queries.CountFactsParams{Facts: facts, Sign: +1}),
			tx.RecountMarques(ctx, column(versions, func(q quiz.Question) string { return q.Marque })),
			// A row without players wakes the subscribers, for a marque may have opened or closed.
			tx.Touch(ctx, queries.TouchParams{Players: []int64{}, Urgent: true}),
		)
		if err != nil {
			return err
		}
		stored, err = questionsByID(tx.Questions(ctx, ids))
		return err
	})
	return column(ids, func(id string) quiz.Question { return stored[id] }), err
}

func (tx *txn) saveQuestions(ctx context.Context, questions []quiz.Question) error {
	type question = quiz.Question
	options, err := jsonColumn(questions, func(q question) []string { return q.Options })
	if err != nil {
		return err
	}
	return tx.UpsertQuestions(ctx, queries.UpsertQuestionsParams{
		Ids:            column(questions, func(q question) string { return q.ID }),
		Prompts:        column(questions, func(q question) string { return q.Prompt }),
		Options:        options,
		CorrectOptions: column(questions, func(q question) int32 { return int32(q.CorrectOption) }),
		Facts:          column(questions, func(q question) string { return q.Fact }),
		Marques:        column(questions, func(q question) string { return q.Marque }),
		Chapters:       column(questions, func(q question) string { return q.Chapter }),
		Verified:       column(questions, func(q question) bool { return q.Verified }),
		Retired:        column(questions, func(q question) bool { return q.Retired }),
		Estimates:      column(questions, func(q question) string { return string(q.Estimate) }),
		Difficulties:   column(questions, func(q question) float64 { return q.Difficulty.Logits }),
	})
}

func questionsByID(rows []queries.Question, err error) (map[string]quiz.Question, error) {
	questions := make(map[string]quiz.Question, len(rows))
	for _, row := range rows {
		questions[row.ID] = decodeQuestion(row)
	}
	return questions, err
}

func decodeQuestion(row queries.Question) quiz.Question {
	return quiz.Question{
		ID: row.ID, Prompt: row.Prompt, Options: row.Options, CorrectOption: int(row.CorrectOption),
		Fact: row.Fact, Marque: row.Marque, Chapter: row.Chapter, Verified: row.Verified, Retired: row.Retired,
		Estimate: quiz.Estimate(row.Estimate), Difficulty: quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight},
	}
}

func decodeMarque(row queries.Marque) quiz.Marque {
	return quiz.Marque{ID: row.ID, Name: row.Name, VerifiedQuestions: int(row.VerifiedQuestions)}
}
