package play

import (
	"bytes"
	"cmp"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

// RoundReport is what a studio says of a round that it ran itself.
type RoundReport struct {
	ID     string          `json:"id"`
	Player domain.PlayerID `json:"player"`
	Mode   quiz.Mode       `json:"mode"`
	// StatedAt is the closing time as it was sent, if it was.
	StatedAt *time.Time       `json:"closedAt,omitempty"`
	Answers  []ReportedAnswer `json:"answers"`
}

// ReportedAnswer is one answer of a [RoundReport].
type ReportedAnswer struct {
	Question string `json:"question"`
	Correct  bool   `json:"correct"`
	// Elapsed is nil if the answer was not timed.
	Elapsed *time.Duration `json:"elapsed,omitempty"`
	// Option is the one chosen, as an index into the question's options. It may be nil.
	Option *int `json:"option,omitempty"`
}

// CheckRoundReports refuses what is wrong with reports whatever the database holds.
func CheckRoundReports(reports []RoundReport) error {
	if err := domain.CheckCount("rounds", len(reports), domain.MaxBatch, "rounds in a batch"); err != nil {
		return err
	}
	for i, report := range reports {
		if err := report.check(); err != nil {
			return domain.Under(err, "rounds[%d]", i)
		}
	}
	return nil
}

func (report RoundReport) check() error {
	if err := cmp.Or(domain.CheckID("id", report.ID), checkRoundLength("answers", len(report.Answers))); err != nil {
		return err
	}
	for i, a := range report.Answers {
		err := domain.CheckID("question", a.Question)
		if a.Elapsed != nil && *a.Elapsed < 0 {
			err = domain.Invalid("elapsedMs", "a time cannot be negative; leave it out for an answer that was not timed")
		}
		if err != nil {
			return domain.Under(err, "answers[%d]", i)
		}
	}
	return nil
}

// Contradicts reports whether the round that is stored under the report's id, if any, came from another report.
func (report RoundReport) Contradicts(stored *Round) bool {
	return stored != nil && !bytes.Equal(stored.Digest, report.digest())
}

func (report RoundReport) digest() []byte {
	if report.StatedAt != nil {
		report.StatedAt = new(report.StatedAt.UTC())
	}
	return domain.Digest(report)
}

// chosen returns the answer's option, and refuses one that does not fit the question as the bank has it.
// A sender who may not know the right option would learn it from a refusal, so theirs is dropped instead.
func (a ReportedAnswer) chosen(q quiz.Question, knowsBank bool) (*int, error) {
	switch {
	case a.Option == nil:
	case *a.Option < 0 || *a.Option >= len(q.Options):
		return nil, domain.Invalid("option", "the options are numbered from 0 to %d, so none is %d", len(q.Options)-1, *a.Option)
	case a.Correct == (*a.Option == q.CorrectOption):
		return a.Option, nil
	case knowsBank:
		return nil, domain.Invalid("option", "the bank's right option is %d, so option %d cannot have correct: %t; number the options as the bank does, or leave this out",
			q.CorrectOption, *a.Option, a.Correct)
	}
	return nil, nil
}
