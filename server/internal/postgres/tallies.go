package postgres

import (
	"context"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// UntalliedRounds names up to limit closed rounds whose answers are in no stored tally.
func (r Reader) UntalliedRounds(ctx context.Context, limit int32) ([]string, error) {
	return r.q.UntalliedRounds(ctx, limit)
}

// TakeUntalliedRounds is [Reader.UntalliedRounds] for a transaction that will tally them.
// No other transaction gets the same rounds.
func (tx *Tx) TakeUntalliedRounds(ctx context.Context, limit int32) ([]string, error) {
	return tx.q.TakeUntalliedRounds(ctx, limit)
}

// AddStoredTallies adds what is stored for some questions to a set of tallies.
func (r Reader) AddStoredTallies(ctx context.Context, to quiz.Tallies, questions []string) error {
	rows, err := r.q.Tallies(ctx, questions)
	for _, row := range rows {
		to.Add(row.Question,
			quiz.Line{Wording: quiz.Fingerprint(row.Wording), RightAnswer: quiz.Fingerprint(row.RightAnswer), Choice: quiz.Fingerprint(row.Choice)},
			quiz.Count{Answers: row.Answers, Correct: row.Correct, Strong: row.Strong})
	}
	return err
}

// AddTallies adds tallies to those that are stored.
func (tx *Tx) AddTallies(ctx context.Context, tallies quiz.Tallies) {
	var p queries.AddTalliesParams
	for question, tally := range tallies {
		for line, count := range tally {
			p.Questions = append(p.Questions, question)
			p.Wordings = append(p.Wordings, int64(line.Wording))
			p.RightAnswers = append(p.RightAnswers, int64(line.RightAnswer))
			p.Choices = append(p.Choices, int64(line.Choice))
			p.Answers = append(p.Answers, count.Answers)
			p.Correct = append(p.Correct, count.Correct)
			p.Strong = append(p.Strong, count.Strong)
		}
	}
	tx.check(tx.q.AddTallies(ctx, p))
}
