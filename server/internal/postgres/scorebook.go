package postgres

import (
	"context"
	"errors"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// RecordRounds rates rounds that a studio ran itself, in the order given: all of them or none.
func (s *Store) RecordRounds(ctx context.Context, reports []domain.RoundReport) ([]domain.Round, error) {
	if err := domain.CheckRoundReports(reports); err != nil {
		return nil, err
	}
	var all []*domain.Round
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		book, err := s.openScorebook(ctx, tx, reports)
		if err != nil {
			return err
		}
		var fresh []*domain.Round
		if all, fresh, err = book.Record(reports); err != nil || len(fresh) == 0 {
			return err
		}
		if err := tx.markSeen(ctx, fresh); err != nil {
			return err
		}
		if err := s.rateRounds(ctx, tx, book.Players, fresh); err != nil {
			return err
		}
		return tx.createRecorded(ctx, fresh)
	})
	return column(all, func(r *domain.Round) domain.Round { return *r }), err
}

// openScorebook locks the players of some reports, and loads all else that those name.
func (s *Store) openScorebook(ctx context.Context, tx *txn, reports []domain.RoundReport) (*domain.Scorebook, error) {
	players, err := tx.lockPlayers(ctx, column(reports, func(r domain.RoundReport) domain.PlayerID { return r.Player }))
	if err != nil {
		return nil, err
	}
	var asked []string
	for _, report := range reports {
		asked = append(asked, column(report.Answers, func(a domain.ReportedAnswer) string { return a.Question })...)
	}
	rounds, err := roundsByID(tx.Rounds(ctx, column(reports, func(r domain.RoundReport) string { return r.ID })))
	if err != nil {
		return nil, err
	}
	questions, err := questionsByID(tx.Questions(ctx, asked))
	if err != nil {
		return nil, err
	}
	seen, err := tx.seenFacts(ctx, reports, questions)
	return &domain.Scorebook{Rules: s.rules.Quiz, Now: s.now(), Players: players, Questions: questions, Rounds: rounds, Seen: seen}, err
}

func (tx *txn) seenFacts(ctx context.Context, reports []domain.RoundReport, questions map[string]quiz.Question) (map[domain.SeenFact]bool, error) {
	var asked queries.SeenFactsParams
	for _, report := range reports {
		for _, a := range report.Answers {
			asked.Players, asked.Facts = append(asked.Players, int64(report.Player)), append(asked.Facts, questions[a.Question].Fact)
		}
	}
	rows, err := tx.SeenFacts(ctx, asked)
	seen := make(map[domain.SeenFact]bool, len(asked.Facts))
	for _, row := range rows {
		seen[domain.SeenFact{Player: domain.PlayerID(row.Player), Fact: row.Fact}] = true
	}
	return seen, err
}

func (tx *txn) markSeen(ctx context.Context, rounds []*domain.Round) error {
	var shown queries.MarkSeenParams
	for _, round := range rounds {
		for _, a := range round.Answers {
			shown.Players, shown.Questions = append(shown.Players, int64(round.Player)), append(shown.Questions, a.Question)
		}
	}
	return tx.MarkSeen(ctx, shown)
}

func (tx *txn) createRecorded(ctx context.Context, rounds []*domain.Round) error {
	type round = *domain.Round
	docs, err := jsonColumn(rounds, func(r round) quiz.Round { return r.Round })
	return errors.Join(err, tx.CreateRecordedRounds(ctx, queries.CreateRecordedRoundsParams{
		Ids:          column(rounds, func(r round) string { return r.ID }),
		Players:      column(rounds, func(r round) int64 { return int64(r.Player) }),
		RatingDeltas: column(rounds, func(r round) float64 { return r.RatingDelta }),
		Digests:      column(rounds, func(r round) []byte { return r.Digest }),
		Rounds:       docs,
	}))
}
