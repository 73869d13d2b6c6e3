package postgres

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Witness is a player who has seen a question. It changes whenever they play.
type Witness struct {
	Player   domain.PlayerID
	Sequence int32
	// ActiveAt is zero unless they have a round open.
	ActiveAt time.Time
}

// Witnesses returns all who have seen a question.
func (r Reader) Witnesses(ctx context.Context, question string) ([]Witness, error) {
	rows, err := r.q.Witnesses(ctx, question)
	return column(rows, func(row queries.WitnessesRow) Witness {
		return Witness{Player: domain.PlayerID(row.ID), Sequence: row.Sequence, ActiveAt: orZero(row.ActiveAt)}
	}), err
}

// RoundsOf returns all of some players' rounds, in any order.
func (r Reader) RoundsOf(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID][]*domain.Round, error) {
	rounds, err := roundsByID(r.q.RoundsOf(ctx, int64s(ids)))
	byPlayer := make(map[domain.PlayerID][]*domain.Round, len(ids))
	for _, round := range rounds {
		byPlayer[round.Player] = append(byPlayer[round.Player], round)
	}
	return byPlayer, err
}

// AssumedDifficulties returns, for every question, the difficulty to take for an
// answer that did not store the one it met: the one taken before, or else today's.
func (r Reader) AssumedDifficulties(ctx context.Context) (map[string]float64, error) {
	rows, err := r.q.AssumedDifficulties(ctx)
	assumed := make(map[string]float64, len(rows))
	for _, row := range rows {
		assumed[row.ID] = row.Difficulty
	}
	return assumed, err
}

// AssumeDifficulties stores the difficulties that a recount has taken.
func (tx *Tx) AssumeDifficulties(ctx context.Context, assumed map[string]float64) {
	ids := slices.Collect(maps.Keys(assumed))
	tx.check(tx.q.AssumeDifficulties(ctx, queries.AssumeDifficultiesParams{
		Questions: ids, Difficulties: column(ids, func(id string) float64 { return assumed[id] }),
	}))
}

// LockQuestion keeps anyone else from editing the bank, and returns one of its questions.
func (tx *Tx) LockQuestion(ctx context.Context, id string) (quiz.Question, error) {
	found, err := tx.LockQuestions(ctx, []string{id})
	return found[id], err
}

// ResetQuestion stores a question with its difficulty and its voiding, which an edit leaves alone.
func (tx *Tx) ResetQuestion(ctx context.Context, q quiz.Question) error {
	tx.check(tx.q.ResetQuestion(ctx, queries.ResetQuestionParams{ID: q.ID, Difficulty: q.Difficulty.Logits, Weight: q.Difficulty.Weight, VoidedBy: q.VoidedBy}))
	_, err := tx.SaveQuestions(ctx, []quiz.Question{q}, nil)
	return err
}

// QuestionWas is what voiding changes of a question.
type QuestionWas struct {
	Retired    bool    `json:"retired"`
	Difficulty float64 `json:"difficulty"`
	Weight     float64 `json:"weight"`
}

// KeepQuestionWas stores how a question stood before a correction voided it.
func (tx *Tx) KeepQuestionWas(ctx context.Context, correction int64, was QuestionWas) {
	tx.check(tx.q.KeepQuestionWas(ctx, queries.KeepQuestionWasParams{Number: correction, QuestionWas: tx.toJSON(was)}))
}

// QuestionWas returns what [Tx.KeepQuestionWas] stored.
func (r Reader) QuestionWas(ctx context.Context, correction int64) (was QuestionWas, _ error) {
	stored, err := r.q.QuestionWas(ctx, correction)
	err = cmp.Or(err, fromJSON(stored, &was))
	return was, err
}
