package postgres

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// SaveProgress stores the quiz progress of locked players, and adds to their histories.
func (tx *Tx) SaveProgress(ctx context.Context, players []domain.Player, changes []domain.RatingChange) {
	if len(players) == 0 {
		return
	}
	tx.check(tx.q.UpdateProgress(ctx, queries.UpdateProgressParams{
		Ids:       column(players, func(p domain.Player) int64 { return int64(p.ID) }),
		Sequences: column(players, func(p domain.Player) int32 { return p.Sequence }),
		Quizzes:   jsonColumn(tx, players, func(p domain.Player) quiz.Progress { return p.Quiz }),
	}))
	tx.addChanges(ctx, changes)
	tx.touch(ctx, false, column(players, func(p domain.Player) domain.PlayerID { return p.ID })...)
}
