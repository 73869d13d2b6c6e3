package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// ReviewQueue returns the first waiting reviews past a number, oldest first.
func (r Reader) ReviewQueue(ctx context.Context, after int64, limit int32) ([]domain.Review, error) {
	rows, err := r.q.ReviewQueue(ctx, queries.ReviewQueueParams{After: after, MaxRows: limit})
	return decodeReviews(column(rows, func(row queries.ReviewQueueRow) queries.ReviewRow { return queries.ReviewRow(row) }), err)
}

// ResolvedReviews returns the first reviews with a verdict past a place, the latest verdict first.
func (r Reader) ResolvedReviews(ctx context.Context, after domain.VerdictPlace, limit int32) ([]domain.Review, error) {
	params := queries.ResolvedReviewsParams{Number: after.Number, MaxRows: limit}
	if after.Number != 0 {
		params.At = &after.At
	}
	rows, err := r.q.ResolvedReviews(ctx, params)
	return decodeReviews(column(rows, func(row queries.ResolvedReviewsRow) queries.ReviewRow { return queries.ReviewRow(row) }), err)
}

// Review finds the review of a flagged round.
func (r Reader) Review(ctx context.Context, round string) (_ domain.Review, found bool, _ error) {
	row, found, err := optional(r.q.Review(ctx, round))
	if !found {
		return domain.Review{}, false, err
	}
	review, err := decodeReview(row)
	return review, err == nil, err
}

// OpenReviews puts flagged rounds in the review queue.
func (tx *Tx) OpenReviews(ctx context.Context, flagged []*domain.Round, now time.Time) {
	if len(flagged) == 0 {
		return
	}
	players := column(flagged, func(r *domain.Round) domain.PlayerID { return r.Player })
	tx.check(tx.q.CreateReviews(ctx, queries.CreateReviewsParams{
		Players: int64s(players), Rounds: column(flagged, func(r *domain.Round) string { return r.ID }), FlaggedAt: now,
	}))
	tx.touch(ctx, true, players...) // Enough flags take a player off the quiz boards.
}

// SaveRuling stores the ruling on a review whose player is locked.
func (tx *Tx) SaveRuling(ctx context.Context, review domain.Review) {
	tx.check(tx.q.ResolveReview(ctx, queries.ResolveReviewParams{
		Number: review.Number, Verdict: string(review.Ruling.Verdict), Note: review.Ruling.Note, ResolvedAt: review.ResolvedAt,
	}))
}

func decodeReviews(rows []queries.ReviewRow, err error) ([]domain.Review, error) {
	if err != nil {
		return nil, err
	}
	reviews := make([]domain.Review, len(rows))
	for i, row := range rows {
		if reviews[i], err = decodeReview(row); err != nil {
			return nil, err
		}
	}
	return reviews, nil
}

func decodeReview(row queries.ReviewRow) (domain.Review, error) {
	round, err := decodeRound(row.Round)
	if err != nil {
		return domain.Review{}, err
	}
	return domain.Review{
		Number: row.Review.Number, Round: *round, FlaggedAt: row.Review.FlaggedAt, EarlierFlags: int(row.EarlierFlags),
		Ruling: domain.Ruling{Verdict: domain.Verdict(row.Review.Verdict), Note: row.Review.Note}, ResolvedAt: row.Review.ResolvedAt,
	}, nil
}
