package leaderboard

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
)

// IsOpen reports whether a board is shown. That of a marque which does not exist
// yet is closed, so that a subscriber can wait for it. The answer is that of the
// node's last poll, so that reading a board never waits for the database.
func (b *Boards) IsOpen(board domain.Board) (bool, error) {
	if board.Filter != domain.ByMarque {
		return true, nil
	}
	marques := b.openMarques.Load()
	if marques == nil {
		return false, unavailable(errStarting)
	}
	_, open := slices.BinarySearch(*marques, board.Value)
	return open, nil
}

// refreshMarques reads which marques are open, and wakes subscribers if that has changed.
func (b *Boards) refreshMarques(ctx context.Context) error {
	open, err := b.db.MarquesWithQuestions(ctx, b.rules.Quiz.MarqueQuestions)
	if err != nil {
		return err
	}
	if before := b.openMarques.Swap(&open); before == nil || !slices.Equal(*before, open) {
		b.changes.fire()
	}
	return nil
}
