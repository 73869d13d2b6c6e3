package postgres

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// rateRounds applies rounds that have just closed to their locked players, in
// order, and stores all that follows but the rounds themselves.
//
// Everyone shares the daily's questions, so the caller should send no further
// query: the locks taken here then last for one round trip, that of the commit.
func (s *Store) rateRounds(ctx context.Context, tx *txn, players map[domain.PlayerID]domain.Player, rounds []*domain.Round) error {
	before, err := tx.lockDifficulties(ctx, rounds)
	if err != nil {
		return err
	}
	var (
		difficulties = maps.Clone(before)
		rated        = map[domain.PlayerID]domain.Player{}
		moved        = map[domain.PlayerID]bool{}
		changes      []domain.RatingChange
		flagged      []*domain.Round
	)
	for _, round := range rounds {
		player := players[round.Player]
		moves := s.rules.RateRound(&player, round, difficulties)
		players[player.ID], rated[player.ID], changes = player, player, append(changes, moves...)
		if round.Flagged {
			flagged = append(flagged, round)
		}
		if round.Flagged || len(moves) > 0 {
			moved[player.ID] = true
		}
	}
	maps.DeleteFunc(difficulties, func(id string, d quiz.Difficulty) bool { return d == before[id] })

	return errors.Join(
		tx.saveDifficulties(ctx, difficulties),
		tx.saveProgress(ctx, slices.Collect(maps.Values(rated))...),
		tx.addChanges(ctx, changes),
		tx.openReviews(ctx, flagged, s.now()),
		tx.touch(ctx, len(flagged) > 0, slices.Collect(maps.Keys(moved))...),
	)
}

func (tx *txn) lockDifficulties(ctx context.Context, rounds []*domain.Round) (map[string]quiz.Difficulty, error) {
	var ids []string
	for _, round := range rounds {
		ids = append(ids, round.Counted()...)
	}
	if ids == nil {
		return nil, nil
	}
	rows, err := tx.LockDifficulties(ctx, ids)
	difficulties := make(map[string]quiz.Difficulty, len(rows))
	for _, row := range rows {
		difficulties[row.ID] = quiz.Difficulty{Logits: row.Difficulty, Weight: row.Weight}
	}
	return difficulties, err
}

func (tx *txn) saveDifficulties(ctx context.Context, difficulties map[string]quiz.Difficulty) error {
	if len(difficulties) == 0 {
		return nil
	}
	ids := slices.Collect(maps.Keys(difficulties))
	return tx.UpdateDifficulties(ctx, queries.UpdateDifficultiesParams{
		Ids:          ids,
		Difficulties: column(ids, func(id string) float64 { return difficulties[id].Logits }),
		Weights:      column(ids, func(id string) float64 { return difficulties[id].Weight }),
	})
}

// saveProgress stores the quiz progress of locked players.
func (tx *txn) saveProgress(ctx context.Context, players ...domain.Player) error {
	docs, err := jsonColumn(players, func(p domain.Player) quiz.Progress { return p.Quiz })
	if err != nil || len(players) == 0 {
		return err
	}
	return tx.UpdateProgress(ctx, queries.UpdateProgressParams{
		Ids:       column(players, func(p domain.Player) int64 { return int64(p.ID) }),
		Sequences: column(players, func(p domain.Player) int32 { return p.Sequence }),
		Quizzes:   docs,
	})
}
