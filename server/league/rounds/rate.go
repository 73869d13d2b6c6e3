package rounds

import (
	"context"
	"maps"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/feed"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/bank"
)

// rateRounds applies rounds that have just closed to their locked players, in
// order, and stores all that follows but the rounds themselves.
//
// It locks the rounds' questions, which other players need too. So the caller
// should make no query after it: the locks then last only for the commit's round trip.
func (s *Service) rateRounds(ctx context.Context, tx *pg.Tx, players map[domain.PlayerID]domain.Player, rounds []*play.Round) error {
	if len(rounds) == 0 {
		return nil
	}
	tx.Check(tx.QueueToTally(ctx, slice.Map(rounds, func(r *play.Round) string { return r.ID })))
	before, err := bank.LockDifficulties(ctx, tx, countedQuestions(rounds))
	if err != nil {
		return err
	}
	var (
		difficulties = maps.Clone(before)
		rated        = map[domain.PlayerID]domain.Player{}
		changes      []domain.RatingChange
		flagged      []*play.Round
		gains        []contest.GainChange
	)
	for _, round := range rounds {
		player := players[round.Player]
		round.RuleSet = s.ruleSet
		made := play.RateRound(s.rules, &player, round, difficulties)
		tx.AddToFeed(feed.OfRound(round, made, tx.Now())...)
		changes = append(changes, made...)
		players[player.ID], rated[player.ID] = player, player
		if gain, played := contest.GainOf(&s.rules.Quiz, player.Quiz); played && len(made) > 0 {
			gains = append(gains, contest.GainChange{Player: player.ID, MonthGain: gain})
		}
		if round.Flagged {
			flagged = append(flagged, round)
		}
	}
	maps.DeleteFunc(difficulties, func(id string, d quiz.Difficulty) bool { return d == before[id] })

	bank.SaveDifficulties(ctx, tx, difficulties)
	SaveProgress(ctx, tx, slice.Values(rated), changes)
	SaveGains(ctx, tx, gains)
	openReviews(ctx, tx, flagged, s.db.Now())
	return nil
}

func countedQuestions(rounds []*play.Round) (ids []string) {
	for _, round := range rounds {
		ids = append(ids, round.Counted()...)
	}
	return ids
}

// SaveProgress stores the quiz progress of locked players, and adds to their histories.
func SaveProgress(ctx context.Context, tx *pg.Tx, players []domain.Player, changes []domain.RatingChange) {
	if len(players) == 0 {
		return
	}
	tx.Check(tx.UpdateProgress(ctx, queries.UpdateProgressParams{
		Ids:       slice.Map(players, func(p domain.Player) int64 { return int64(p.ID) }),
		Sequences: slice.Map(players, func(p domain.Player) int32 { return p.Sequence }),
		Quizzes:   pg.JSONColumn(tx, players, func(p domain.Player) quiz.Progress { return p.Quiz }),
	}))
	type change = domain.RatingChange
	tx.Check(tx.AddQuizChanges(ctx, queries.AddQuizChangesParams{
		Players:     slice.Map(changes, func(c change) int64 { return int64(c.Player) }),
		Sequences:   slice.Map(changes, func(c change) int32 { return c.Sequence }),
		Ats:         slice.Map(changes, func(c change) time.Time { return c.At }),
		Befores:     slice.Map(changes, func(c change) float64 { return c.Before }),
		Afters:      slice.Map(changes, func(c change) float64 { return c.After }),
		TiersBefore: slice.Map(changes, func(c change) int16 { return int16(c.TierBefore) }),
		TiersAfter:  slice.Map(changes, func(c change) int16 { return int16(c.TierAfter) }),
		Privates:    slice.Map(changes, func(c change) bool { return c.Private }),
		Marques:     slice.Map(changes, func(c change) string { return c.Marque }),
		Corrections: slice.Map(changes, func(c change) bool { return c.Correction }),
	}))
	tx.Touch(ctx, false, slice.Map(players, func(p domain.Player) domain.PlayerID { return p.ID })...)
}
