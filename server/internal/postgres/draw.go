package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Stretch selects the questions of a pool whose lots lie in a range. Each
// question has a random lot from 0 to 1.
type Stretch struct {
	Pool              domain.Pool
	FromLot, BelowLot float64
	// UnseenBy, unless zero, leaves out the facts that this player has seen.
	UnseenBy domain.PlayerID
	// Without leaves out these facts.
	Without []string
}

// Candidates returns the first questions of a stretch, in the order of their lots.
func (tx *Tx) Candidates(ctx context.Context, s Stretch, limit int) ([]quiz.Candidate, error) {
	tx.check(tx.q.PlanForDrawing(ctx))
	rows, err := tx.q.Candidates(ctx, queries.CandidatesParams{
		FromLot: s.FromLot, BelowLot: s.BelowLot, MaxRows: int32(limit),
		VerifiedOnly: s.Pool.Mode.Rated(), Marque: s.Pool.Marque, Chapter: s.Pool.Chapter, Estimate: string(s.Pool.Estimate),
		UnseenBy: int64(s.UnseenBy), StaleFacts: s.Without,
	})
	return column(rows, func(row queries.CandidatesRow) quiz.Candidate {
		return quiz.Candidate{Question: row.ID, Fact: row.Fact}
	}), err
}

// Daily returns the questions of a day's daily round, or none if it has not been drawn.
func (r Reader) Daily(ctx context.Context, day time.Time) ([]string, error) {
	return r.q.Daily(ctx, day)
}

// DailyFacts returns the facts that the dailies asked about, from one day up to another.
func (r Reader) DailyFacts(ctx context.Context, from, before time.Time) ([]string, error) {
	return r.q.DailyFacts(ctx, queries.DailyFactsParams{FromDay: from, BeforeDay: before})
}

// KeepDaily stores a day's questions unless another transaction has, and returns those that stand.
func (tx *Tx) KeepDaily(ctx context.Context, day time.Time, questions []string) ([]string, error) {
	return tx.q.KeepDaily(ctx, queries.KeepDailyParams{Day: day, Questions: questions})
}
