package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/generated"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// Reviews is the part of the [Record] that holds flagged rounds.
type Reviews interface {
	// ReviewQueue returns the reviews that wait, oldest first. A cursor is a review's number.
	ReviewQueue(ctx context.Context, after int64, limit int32) ([]domain.Review, error)
	// ResolvedReviews returns the others, the latest verdict first.
	ResolvedReviews(ctx context.Context, after domain.VerdictPlace, limit int32) ([]domain.Review, error)
	ResolveReview(ctx context.Context, round string, ruling domain.Ruling) (domain.Review, error)
}

type reviewResolver struct{ *resolver }

func (r *resolver) Review() generated.ReviewResolver { return reviewResolver{r} }

func (r queryResolver) ReviewQueue(ctx context.Context, first *int32, after *string) (*model.ReviewConnection, error) {
	return list[struct{}, int64, domain.Review, model.Review]{
		name: "reviews", load: onlyList(r.league.ReviewQueue), node: r.reviewModel,
		position: func(review domain.Review) int64 { return review.Number },
	}.page(ctx, first, after)
}

func (r queryResolver) ResolvedReviews(ctx context.Context, first *int32, after *string) (*model.ReviewConnection, error) {
	return list[struct{}, domain.VerdictPlace, domain.Review, model.Review]{
		name: "resolved reviews", load: onlyList(r.league.ResolvedReviews), node: r.reviewModel, position: domain.Review.Place,
	}.page(ctx, first, after)
}

func (r mutationResolver) ResolveReview(ctx context.Context, round string, verdict model.Verdict, note, _ *string) (*model.ReviewPayload, error) {
	review, err := r.league.ResolveReview(ctx, round, domain.Ruling{Verdict: domain.Verdict(verdict), Note: valueOr(note, "")})
	if err != nil {
		return nil, err
	}
	return &model.ReviewPayload{Review: r.reviewModel(review)}, nil
}

func (r reviewResolver) Account(ctx context.Context, review *model.Review) (*model.Account, error) {
	p, err := r.playerByID(ctx, review.Who)
	account := r.accountModel(p)
	if account == nil && err == nil {
		err = domain.Errorf(domain.CodeNotFound, "", "this review's player was deleted a moment ago, and the review with them")
	}
	return account, err
}

func (r *resolver) reviewModel(review domain.Review) *model.Review {
	return &model.Review{
		Who: review.Round.Player, Round: r.roundModel(&review.Round), FlaggedAt: review.FlaggedAt, EarlierFlags: int32(review.EarlierFlags),
		Verdict: orNull(model.Verdict(review.Ruling.Verdict)), Note: orNull(review.Ruling.Note), ResolvedAt: review.ResolvedAt,
	}
}
