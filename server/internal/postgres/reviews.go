package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// ReviewQueue returns the first waiting reviews past a number, oldest first.
func (s *Store) ReviewQueue(ctx context.Context, after int64, limit int32) ([]domain.Review, error) {
	rows, err := s.read.ReviewQueue(ctx, queries.ReviewQueueParams{After: after, MaxRows: limit})
	if err != nil {
		return nil, err
	}
	reviews := make([]domain.Review, len(rows))
	for i, row := range rows {
		if reviews[i], err = decodeReview(queries.ReviewRow(row)); err != nil {
			return nil, err
		}
	}
	return reviews, nil
}

// ResolveReview records a moderator's ruling on a flagged round.
func (s *Store) ResolveReview(ctx context.Context, round string, ruling domain.Ruling) (domain.Review, error) {
	if err := domain.CheckID("round", round); err != nil {
		return domain.Review{}, err
	}
	review, err := findReview(ctx, s.read, round)
	if err != nil {
		return review, err
	}
	id := review.Round.Player
	err = s.write(ctx, func(ctx context.Context, tx *txn) error {
		player, err := tx.lockPlayer(ctx, "round", id)
		if err != nil {
			return err
		}
		// Another moderator may have ruled before we had the lock.
		if review, err = findReview(ctx, tx.Queries, round); err != nil {
			return err
		}
		if changed, err := review.Resolve(&player, ruling); !changed {
			return err
		}
		return errors.Join(
			tx.ResolveReview(ctx, queries.ResolveReviewParams{Number: review.Number, Verdict: string(ruling.Verdict), Note: ruling.Note}),
			tx.saveProgress(ctx, player),
			tx.saveAccount(ctx, player),
		)
	})
	return review, err
}

func (tx *txn) openReviews(ctx context.Context, flagged []*domain.Round, now time.Time) error {
	if len(flagged) == 0 {
		return nil
	}
	return tx.CreateReviews(ctx, queries.CreateReviewsParams{
		Players:   column(flagged, func(r *domain.Round) int64 { return int64(r.Player) }),
		Rounds:    column(flagged, func(r *domain.Round) string { return r.ID }),
		FlaggedAt: now,
	})
}

func findReview(ctx context.Context, q *queries.Queries, round string) (domain.Review, error) {
	row, err := q.Review(ctx, round)
	if errors.Is(err, pgx.ErrNoRows) {
		return domain.Review{}, domain.NoSuchReview("round", round)
	}
	if err != nil {
		return domain.Review{}, err
	}
	return decodeReview(row)
}

func decodeReview(row queries.ReviewRow) (domain.Review, error) {
	round, err := decodeRound(row.Round)
	if err != nil {
		return domain.Review{}, err
	}
	return domain.Review{
		Number: row.Review.Number, Round: *round, FlaggedAt: row.Review.FlaggedAt, EarlierFlags: int(row.EarlierFlags),
		Ruling: domain.Ruling{Verdict: domain.Verdict(row.Review.Verdict), Note: row.Review.Note},
	}, nil
}
