package postgres

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Questions returns those of the questions that exist.
func (r Reader) Questions(ctx context.Context, ids []string) (map[string]quiz.Question, error) {
	return questionsByID(r.q.Questions(ctx, ids))
}

// QuestionsAfter returns the first questions whose ids come after one, in order of id.
// Of the filter it applies only Marque and Reported.
func (r Reader) QuestionsAfter(ctx context.Context, f domain.QuestionFilter, after string, limit int32) ([]quiz.Question, error) {
	rows, err := r.q.QuestionsAfter(ctx, queries.QuestionsAfterParams{After: after, Marque: f.Marque, Reported: f.Reported, MaxRows: limit})
	return column(rows, decodeQuestion), err
}

// LockQuestions keeps anyone else from editing the bank, and returns those of the questions that exist.
func (tx *Tx) LockQuestions(ctx context.Context, ids []string) (map[string]quiz.Question, error) {
	tx.check(tx.q.LockBank(ctx))
	return tx.Questions(ctx, ids)
}

// Marques returns those of the marques that exist.
func (r Reader) Marques(ctx context.Context, ids []string) (map[string]quiz.Marque, error) {
	rows, err := r.q.Marques(ctx, ids)
	marques := make(map[string]quiz.Marque, len(rows))
	for _, row := range rows {
		marques[row.ID] = decodeMarque(row)
	}
	return marques, err
}

// MarquePage returns the first marques whose ids come after one, in order of id.
// It leaves out those that have no question but retired ones.
func (r Reader) MarquePage(ctx context.Context, after string, limit int32) ([]quiz.Marque, error) {
	rows, err := r.q.MarquePage(ctx, queries.MarquePageParams{After: after, MaxRows: limit})
	return column(rows, decodeMarque), err
}

// SaveQuestions adds or edits questions and the marques that they name, keeps the
// bank's counts true, and returns the questions as they are then stored.
func (tx *Tx) SaveQuestions(ctx context.Context, questions []quiz.Question, marques []quiz.Marque) (map[string]quiz.Question, error) {
	ids := column(questions, func(q quiz.Question) string { return q.ID })
	old, err := tx.LockQuestions(ctx, ids)
	if err != nil {
		return nil, err
	}
	// An edit may move a question to another fact or marque, which changes the counts of both.
	versions := slices.AppendSeq(slices.Clone(questions), maps.Values(old))
	facts := column(versions, func(q quiz.Question) string { return q.Fact })

	tx.check(tx.q.CreateMarques(ctx, queries.CreateMarquesParams{
		Ids:   column(marques, func(m quiz.Marque) string { return m.ID }),
		Names: column(marques, func(m quiz.Marque) string { return m.Name }),
	}))
	tx.check(tx.q.CountFacts(ctx, queries.CountFactsParams{Facts: facts, Sign: -1}))
	tx.upsertQuestions(ctx, questions)
	tx.check(tx.q.CountFacts(ctx, queries.CountFactsParams{Facts: facts, Sign: +1}))
	tx.check(tx.q.RecountMarques(ctx, column(versions, func(q quiz.Question) string { return q.Marque })))
	tx.wakeSubscribers(ctx) // A marque's board may have opened or closed.
	return tx.Questions(ctx, ids)
}

func (tx *Tx) upsertQuestions(ctx context.Context, questions []quiz.Question) {
	type question = quiz.Question
	tx.check(tx.q.UpsertQuestions(ctx, queries.UpsertQuestionsParams{
		Ids:            column(questions, func(q question) string { return q.ID }),
		Prompts:        column(questions, func(q question) string { return q.Prompt }),
		Options:        jsonColumn(tx, questions, func(q question) []string { return q.Options }),
		CorrectOptions: column(questions, func(q question) int32 { return int32(q.CorrectOption) }),
		Facts:          column(questions, func(q question) string { return q.Fact }),
		Marques:        column(questions, func(q question) string { return q.Marque }),
		Chapters:       column(questions, func(q question) string { return q.Chapter }),
		Verified:       column(questions, func(q question) bool { return q.Verified }),
		Retired:        column(questions, func(q question) bool { return q.Retired }),
		Estimates:      column(questions, func(q question) string { return string(q.Estimate) }),
		Difficulties:   column(questions, func(q question) float64 { return q.Difficulty.Logits }),
	}))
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
		Estimate: quiz.Estimate(row.Estimate), Difficulty: quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight}, VoidedBy: row.VoidedBy,
	}
}

func decodeMarque(row queries.Marque) quiz.Marque {
	return quiz.Marque{ID: row.ID, Name: row.Name, VerifiedQuestions: int(row.VerifiedQuestions)}
}
