package postgres

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// UnseenFacts returns how many facts could still count in each pool.
func (r Reader) UnseenFacts(ctx context.Context, pools []domain.FactPool) ([]int32, error) {
	return r.q.UnseenFacts(ctx, queries.UnseenFactsParams{
		Players: column(pools, func(p domain.FactPool) int64 { return int64(p.Player) }),
		Marques: column(pools, func(p domain.FactPool) string { return p.Marque }),
	})
}

// QuestionToShow returns a question, and whether a player has seen it or a twin of it.
func (r Reader) QuestionToShow(ctx context.Context, player domain.PlayerID, id string) (_ quiz.Question, seen bool, _ error) {
	row, err := r.q.QuestionToShow(ctx, queries.QuestionToShowParams{Player: int64(player), ID: id})
	return decodeQuestion(row.Question), row.Seen, err
}

// SeenFacts returns those of the facts that their players have seen.
func (r Reader) SeenFacts(ctx context.Context, asked []domain.SeenFact) (map[domain.SeenFact]bool, error) {
	rows, err := r.q.SeenFacts(ctx, queries.SeenFactsParams{
		Players: column(asked, func(f domain.SeenFact) int64 { return int64(f.Player) }),
		Facts:   column(asked, func(f domain.SeenFact) string { return f.Fact }),
	})
	seen := make(map[domain.SeenFact]bool, len(asked))
	for _, row := range rows {
		seen[domain.SeenFact{Player: domain.PlayerID(row.Player), Fact: row.Fact}] = true
	}
	return seen, err
}

// Sighting says that a player has been shown a question.
type Sighting struct {
	Player   domain.PlayerID
	Question string
}

// MarkSeen stores what locked players have been shown.
func (tx *Tx) MarkSeen(ctx context.Context, shown ...Sighting) {
	tx.check(tx.q.MarkSeen(ctx, queries.MarkSeenParams{
		Players:   column(shown, func(s Sighting) int64 { return int64(s.Player) }),
		Questions: column(shown, func(s Sighting) string { return s.Question }),
	}))
}
