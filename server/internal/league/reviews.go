package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// ResolveReview stores a moderator's ruling on a flagged round.
func (l *League) ResolveReview(ctx context.Context, round string, ruling domain.Ruling) (domain.Review, error) {
	if err := domain.CheckID("round", round); err != nil {
		return domain.Review{}, err
	}
	review, err := findReview(ctx, l.Reader, round)
	if err != nil {
		return review, err
	}
	id := review.Round.Player
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		player, err := lockAccount(ctx, tx, "round", id)
		if err != nil {
			return err
		}
		// Another moderator may have ruled before we had the lock.
		if review, err = findReview(ctx, tx.Reader, round); err != nil {
			return err
		}
		before := reviewFacts(review, player)
		if changed, err := review.Resolve(&player, ruling); !changed {
			return err
		}
		review.ResolvedAt = new(l.now())
		tx.SaveRuling(ctx, review)
		tx.SaveProgress(ctx, []domain.Player{player}, nil)
		tx.SaveExclusion(ctx, player)
		l.audit(domain.WithReason(ctx, ruling.Note), tx, domain.ActOn(id, before, reviewFacts(review, player)))
		return nil
	})
	return review, err
}

func findReview(ctx context.Context, from postgres.Reader, round string) (domain.Review, error) {
	review, found, err := from.Review(ctx, round)
	if !found && err == nil {
		err = domain.NoSuchReview("round", round)
	}
	return review, err
}

func reviewFacts(review domain.Review, p domain.Player) domain.Facts {
	facts := exclusionFacts(p)
	facts["round"], facts["verdict"], facts["note"] = review.Round.ID, review.Ruling.Verdict, review.Ruling.Note
	return facts
}
