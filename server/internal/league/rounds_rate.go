package league

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// rateRounds applies rounds that have just closed to their locked players, in
// order, and stores all that follows but the rounds themselves.
//
// It locks the rounds' questions, which other players need too. So the caller
// should make no query after it: the locks then last only for the commit's round trip.
func (l *League) rateRounds(ctx context.Context, tx *postgres.Tx, players map[domain.PlayerID]domain.Player, rounds []*domain.Round) error {
	before, err := tx.LockDifficulties(ctx, countedQuestions(rounds))
	if err != nil {
		return err
	}
	var (
		difficulties = maps.Clone(before)
		rated        = map[domain.PlayerID]domain.Player{}
		changes      []domain.RatingChange
		flagged      []*domain.Round
	)
	for _, round := range rounds {
		player := players[round.Player]
		round.RuleSet = l.ruleSet
		made := l.rules.RateRound(&player, round, difficulties)
		tx.AddToFeed(round.FeedItems(made)...)
		changes = append(changes, made...)
		players[player.ID], rated[player.ID] = player, player
		if round.Flagged {
			flagged = append(flagged, round)
		}
	}
	maps.DeleteFunc(difficulties, func(id string, d quiz.Difficulty) bool { return d == before[id] })

	tx.SaveDifficulties(ctx, difficulties)
	tx.SaveProgress(ctx, slices.Collect(maps.Values(rated)), changes)
	tx.OpenReviews(ctx, flagged, l.now())
	return nil
}

func countedQuestions(rounds []*domain.Round) (ids []string) {
	for _, round := range rounds {
		ids = append(ids, round.Counted()...)
	}
	return ids
}
