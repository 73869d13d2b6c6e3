// Package bank holds the quiz's questions and marques: their edits, their figures
// and reports, what each player has seen, the draw, and each day's daily.
//
// Each node keeps the pools of questions in memory as sets of bits, and loads them
// again when an edit has changed the bank's edition, and now and then for the
// difficulties that answers have moved. Triggers keep the edition, and a bit for each
// question that a player has seen. So a draw and a count of unseen
// facts read one row for every 32,000 questions, however many were seen.
package bank

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
)

// Service serves the bank of one league.
type Service struct {
	db       *pg.Store
	rules    *domain.Rules
	catalogs catalogCache
}

// New returns the service of a database.
func New(db *pg.Store, rules *domain.Rules) *Service { return &Service{db: db, rules: rules} }

// Questions is [Questions] outside a transaction.
func (s *Service) Questions(ctx context.Context, ids []string) (map[string]quiz.Question, error) {
	return Questions(ctx, s.db.Reader, ids)
}

// Questions returns those of the questions that exist.
func Questions(ctx context.Context, from pg.Reader, ids []string) (map[string]quiz.Question, error) {
	rows, err := from.Questions(ctx, ids)
	questions, err := pg.Decoded(rows, err, decodeQuestion)
	return slice.By(questions, questionID), err
}

// Shown reports of each question whether any player has been asked it.
func (s *Service) Shown(ctx context.Context, ids []string) ([]bool, error) {
	return s.db.QuestionsShown(ctx, ids)
}

// Marques returns those of the marques that exist.
func (s *Service) Marques(ctx context.Context, ids []string) (map[string]quiz.Marque, error) {
	rows, err := s.db.Marques(ctx, ids)
	return slice.By(slice.Map(rows, decodeMarque), func(m quiz.Marque) string { return m.ID }), err
}

// MarquePage returns the first marques whose ids come after one, in order of id.
// It leaves out those that have no question but retired ones.
func (s *Service) MarquePage(ctx context.Context, after string, limit int32) ([]quiz.Marque, error) {
	rows, err := s.db.MarquePage(ctx, queries.MarquePageParams{After: after, MaxRows: limit})
	return slice.Map(rows, decodeMarque), err
}

// Difficulties returns those of some questions.
func Difficulties(ctx context.Context, from pg.Reader, ids []string) (map[string]quiz.Difficulty, error) {
	questions, err := Questions(ctx, from, ids)
	difficulties := make(map[string]quiz.Difficulty, len(questions))
	for id, q := range questions {
		difficulties[id] = q.Difficulty
	}
	return difficulties, err
}

// LockDifficulties locks some questions, and returns their difficulties.
func LockDifficulties(ctx context.Context, tx *pg.Tx, ids []string) (map[string]quiz.Difficulty, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := tx.LockDifficulties(ctx, ids)
	difficulties := make(map[string]quiz.Difficulty, len(rows))
	for _, row := range rows {
		difficulties[row.ID] = quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight}
	}
	return difficulties, err
}

// SaveDifficulties stores the difficulties of locked questions.
func SaveDifficulties(ctx context.Context, tx *pg.Tx, difficulties map[string]quiz.Difficulty) {
	if len(difficulties) == 0 {
		return
	}
	ids := slices.Collect(maps.Keys(difficulties))
	tx.Check(tx.UpdateDifficulties(ctx, queries.UpdateDifficultiesParams{
		Ids:          ids,
		Difficulties: slice.Map(ids, func(id string) float64 { return difficulties[id].Logits }),
		Weights:      slice.Map(ids, func(id string) float64 { return difficulties[id].Weight }),
	}))
}

func decodeQuestion(row queries.Question) (quiz.Question, error) {
	q := quiz.Question{
		ID: row.ID,
		Content: quiz.Content{
			Prompt: row.Prompt, Options: row.Options, CorrectOption: int(row.CorrectOption), Explanation: row.Explanation,
			Fact: row.Fact, Marque: row.Marque, Chapter: row.Chapter, Verified: row.Verified, Retired: row.Retired, Estimate: quiz.Estimate(row.Estimate),
		},
		Difficulty: quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight}, KeyVersion: int(row.KeyVersion), VoidedBy: row.VoidedBy,
	}
	err := pg.FromJSON(row.Imported, &q.Imported)
	return q, err
}

func decodeMarque(row queries.Marque) quiz.Marque {
	return quiz.Marque{ID: row.ID, Name: row.Name, VerifiedQuestions: int(row.VerifiedQuestions)}
}

func questionID(q quiz.Question) string { return q.ID }
