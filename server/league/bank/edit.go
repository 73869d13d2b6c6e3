package bank

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
)

// Upsert adds or edits questions, all or none, and returns them in the order given. An import spares editors' changes.
func (s *Service) Upsert(ctx context.Context, edits []play.QuestionEdit, isImport bool) ([]quiz.Question, error) {
	questions, marques, err := play.Questions(s.rules, edits)
	if err != nil {
		return nil, err
	}
	overwrite := play.Replace
	if isImport {
		overwrite = play.Import
	}
	said := slice.Map(edits, func(e play.QuestionEdit) quiz.EarlierAnswers { return e.EarlierAnswers })
	return s.saveQuestions(ctx, "questions", slice.Map(questions, questionID), said, func(stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error) {
		return slice.Map(questions, func(sent quiz.Question) quiz.Question {
			if was, known := stored[sent.ID]; known {
				return overwrite(s.rules, was, sent.Content)
			}
			return sent
		}), marques, nil
	})
}

// Edit changes some fields of stored questions, all or none, and returns them in the order given.
func (s *Service) Edit(ctx context.Context, changes []play.QuestionChange) ([]quiz.Question, error) {
	ids := slice.Map(changes, func(c play.QuestionChange) string { return c.ID })
	said := slice.Map(changes, func(c play.QuestionChange) quiz.EarlierAnswers { return c.EarlierAnswers })
	return s.saveQuestions(ctx, "edits", ids, said, func(stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error) {
		return play.ChangeQuestions(s.rules, changes, stored)
	})
}

// A rewrite returns the questions to store, and the marques that they name, given those of them that exist.
type rewrite func(stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error)

// saveQuestions stores the list at a field. Said holds what each of its items says of the earlier answers.
func (s *Service) saveQuestions(ctx context.Context, field string, ids []string, said []quiz.EarlierAnswers, edit rewrite) ([]quiz.Question, error) {
	var after map[string]quiz.Question
	err := s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		before, err := Lock(ctx, tx, ids)
		if err != nil {
			return err
		}
		questions, marques, err := edit(before)
		if err != nil {
			return err
		}
		shown, err := tx.QuestionsShown(ctx, ids)
		if err != nil {
			return err
		}
		var oldKeys []quiz.Question
		for i, q := range questions {
			if !shown[i] {
				continue
			}
			if void, err := play.VoidsAnswers(before[q.ID], q, said[i]); err != nil {
				return domain.Under(err, "%s[%d]", field, i)
			} else if void {
				questions[i].KeyVersion++
				oldKeys = append(oldKeys, before[q.ID])
			}
		}
		save(ctx, tx, questions, marques)
		if err := voidOldKeys(ctx, tx, oldKeys); err != nil {
			return err
		}
		if after, err = Questions(ctx, tx.Reader, ids); err != nil {
			return err
		}
		audit.Log(ctx, tx, slice.Map(ids, func(id string) staff.Act { return play.ActOnQuestion(before[id], after[id]) })...)
		return nil
	})
	return slice.Map(ids, func(id string) quiz.Question { return after[id] }), err
}

// voidOldKeys asks for a correction of the answers to each of some questions, under the key that it had.
func voidOldKeys(ctx context.Context, tx *pg.Tx, questions []quiz.Question) error {
	if len(questions) == 0 {
		return nil
	}
	// A whole batch may join a queue that has room for one, or a large one could never be saved.
	unfinished, err := tx.UnfinishedCorrections(ctx, recount.MaxUnfinished)
	if err := cmp.Or(err, domain.CheckCount("", len(unfinished)+1, recount.MaxUnfinished, "corrections that wait")); err != nil {
		return err
	}
	warrant, _ := staff.WarrantOf(ctx)
	for _, q := range questions {
		tx.Check(tx.VoidOldKey(ctx, queries.VoidOldKeyParams{
			ID: "key-" + strings.ToLower(rand.Text()), RequestedAt: tx.Now(), Question: q.ID, KeyVersion: int32(q.KeyVersion),
			KeyID: warrant.Key.ID, Actor: warrant.Key.Name,
		}))
	}
	return nil
}

// Lock keeps anyone else from editing the bank, and returns those of the questions that exist.
func Lock(ctx context.Context, tx *pg.Tx, ids []string) (map[string]quiz.Question, error) {
	tx.Check(tx.LockBank(ctx))
	return Questions(ctx, tx.Reader, ids)
}

// Reset stores a locked question with its difficulty and its voiding, which an edit leaves alone.
func Reset(ctx context.Context, tx *pg.Tx, q quiz.Question) {
	tx.Check(tx.ResetQuestion(ctx, queries.ResetQuestionParams{ID: q.ID, Difficulty: q.Difficulty.Logits, Weight: q.Difficulty.Weight, VoidedBy: q.VoidedBy}))
	save(ctx, tx, []quiz.Question{q}, nil)
}

// save adds or edits locked questions and the marques that they name.
func save(ctx context.Context, tx *pg.Tx, questions []quiz.Question, marques []quiz.Marque) {
	tx.Check(tx.CreateMarques(ctx, queries.CreateMarquesParams{
		Ids:   slice.Map(marques, func(m quiz.Marque) string { return m.ID }),
		Names: slice.Map(marques, func(m quiz.Marque) string { return m.Name }),
	}))
	// An edit may move a question to another marque, so it leaves the counts as it was and joins them as it is.
	ids := slice.Map(questions, questionID)
	tx.Check(tx.CountInMarques(ctx, queries.CountInMarquesParams{Ids: ids, Sign: -1}))
	upsertQuestions(ctx, tx, questions)
	tx.Check(tx.CountInMarques(ctx, queries.CountInMarquesParams{Ids: ids, Sign: 1}))
	tx.WakeSubscribers(ctx) // A marque's board may have opened or closed.
}

func upsertQuestions(ctx context.Context, tx *pg.Tx, questions []quiz.Question) {
	type question = quiz.Question
	tx.Check(tx.UpsertQuestions(ctx, queries.UpsertQuestionsParams{
		Ids:            slice.Map(questions, func(q question) string { return q.ID }),
		Prompts:        slice.Map(questions, func(q question) string { return q.Prompt }),
		Options:        pg.JSONColumn(tx, questions, func(q question) []string { return q.Options }),
		CorrectOptions: slice.Map(questions, func(q question) int32 { return int32(q.CorrectOption) }),
		Facts:          slice.Map(questions, func(q question) string { return q.Fact }),
		Marques:        slice.Map(questions, func(q question) string { return q.Marque }),
		Chapters:       slice.Map(questions, func(q question) string { return q.Chapter }),
		Verified:       slice.Map(questions, func(q question) bool { return q.Verified }),
		Retired:        slice.Map(questions, func(q question) bool { return q.Retired }),
		Estimates:      slice.Map(questions, func(q question) string { return string(q.Estimate) }),
		Difficulties:   slice.Map(questions, func(q question) float64 { return q.Difficulty.Logits }),
		Explanations:   slice.Map(questions, func(q question) string { return q.Explanation }),
		KeyVersions:    slice.Map(questions, func(q question) int32 { return int32(q.KeyVersion) }),
		Imported:       pg.JSONColumn(tx, questions, func(q question) *quiz.Content { return q.Imported }),
	}))
}
