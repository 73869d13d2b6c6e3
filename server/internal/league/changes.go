package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
)

// Histories returns pages of rating changes, newest first. A cursor is a sequence.
func (l *League) Histories(ctx context.Context, pages []domain.Page[domain.History, int32]) ([][]domain.RatingChange, error) {
	return l.HistoryPages(ctx, pages, l.rules.Quiz.PublicSince(l.now()))
}

// ChangesBetween returns the first changes of a feed past one sequence, up to
// and including another, oldest first.
func (l *League) ChangesBetween(ctx context.Context, feed domain.Feed, after, through, limit int32) ([]domain.RatingChange, error) {
	return l.FeedChanges(ctx, feed, after, through, limit, l.rules.Quiz.PublicSince(l.now()))
}
