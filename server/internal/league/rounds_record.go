package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RecordRounds rates rounds that a studio ran itself, in the order given: all of them or none.
func (l *League) RecordRounds(ctx context.Context, reports []domain.RoundReport) ([]domain.Round, error) {
	if err := domain.CheckRoundReports(reports); err != nil {
		return nil, err
	}
	var all []*domain.Round
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		book, err := l.openScorebook(ctx, tx, reports)
		if err != nil {
			return err
		}
		var fresh []*domain.Round
		if all, fresh, err = book.Record(reports); err != nil || len(fresh) == 0 {
			return err
		}
		tx.MarkSeen(ctx, sightings(fresh)...)
		if err := l.rateRounds(ctx, tx, book.Players, fresh); err != nil {
			return err
		}
		tx.CreateRecordedRounds(ctx, fresh)
		return nil
	})
	return each(all, func(r *domain.Round) domain.Round { return *r }), err
}

// openScorebook locks the players of some reports, and loads all else that those name.
func (l *League) openScorebook(ctx context.Context, tx *postgres.Tx, reports []domain.RoundReport) (_ *domain.Scorebook, err error) {
	book := &domain.Scorebook{Rules: l.rules.Quiz}
	if book.Players, err = tx.LockPlayers(ctx, each(reports, func(r domain.RoundReport) domain.PlayerID { return r.Player })); err != nil {
		return nil, err
	}
	if book.Rounds, err = tx.Rounds(ctx, each(reports, func(r domain.RoundReport) string { return r.ID })); err != nil {
		return nil, err
	}
	var asked []postgres.Sighting
	for _, report := range reports {
		for _, a := range report.Answers {
			asked = append(asked, postgres.Sighting{Player: report.Player, Question: a.Question})
		}
	}
	if book.Questions, err = tx.Questions(ctx, each(asked, func(s postgres.Sighting) string { return s.Question })); err != nil {
		return nil, err
	}
	book.Seen, err = tx.SeenFacts(ctx, each(asked, func(s postgres.Sighting) domain.SeenFact {
		return domain.SeenFact{Player: s.Player, Fact: book.Questions[s.Question].Fact}
	}))
	book.Now = l.now()
	return book, err
}

func sightings(rounds []*domain.Round) (shown []postgres.Sighting) {
	for _, round := range rounds {
		for _, a := range round.Answers {
			shown = append(shown, postgres.Sighting{Player: round.Player, Question: a.Question})
		}
	}
	return shown
}
