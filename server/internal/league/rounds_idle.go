package league

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A round that has been idle for too long is over from that instant, though the
// background job takes up to a second to store it so. Until then, a reader is
// shown what the job is about to store, worked out in memory.

// roundsPerSweep bounds one transaction of [League.CloseIdleRounds], and so how long it holds questions.
const roundsPerSweep = 100

// CloseIdleRounds closes and rates the rounds that their players have walked away from.
func (l *League) CloseIdleRounds(ctx context.Context) error {
	for {
		idle, err := l.IdleRounds(ctx, l.now().Add(-l.rules.Quiz.Rounds.IdleLimit), roundsPerSweep)
		if err != nil || len(idle) == 0 {
			return err
		}
		// Any move closes an idle round, so one that does nothing else will do.
		moves := each(idle, func(own domain.OwnRound) *move {
			return &move{in: own, apply: func(*domain.Round, time.Time) error { return nil }}
		})
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return l.makeMoves(ctx, tx, moves) })
		if err != nil || len(idle) < roundsPerSweep {
			return err
		}
	}
}

// OwnRounds returns those of the rounds that exist and belong to the player who asks for them.
func (l *League) OwnRounds(ctx context.Context, asked []domain.OwnRound) (map[domain.OwnRound]domain.Round, error) {
	idle, err := l.foreseeIdle(ctx, each(asked, func(own domain.OwnRound) domain.PlayerID { return own.Player }))
	if err != nil {
		return nil, err
	}
	rounds, err := l.Rounds(ctx, each(asked, func(own domain.OwnRound) string { return own.ID }))
	found := make(map[domain.OwnRound]domain.Round, len(rounds))
	for _, own := range asked {
		if stored := rounds[own.ID]; stored != nil && stored.Player == own.Player {
			found[own] = *idle.round(stored)
		}
	}
	return found, err
}

// CurrentRounds returns the players' open rounds and today's dailies.
func (l *League) CurrentRounds(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.CurrentRounds, error) {
	idle, err := l.foreseeIdle(ctx, ids)
	if err != nil {
		return nil, err
	}
	current, err := l.OpenAndDailyRounds(ctx, ids, quiz.DayOf(l.now()))
	for id, stored := range current {
		rounds := domain.CurrentRounds{Open: stored.Open, Daily: idle.round(stored.Daily)}
		if idle.round(stored.Open) != stored.Open {
			rounds.Open = nil
		}
		current[id] = rounds
	}
	return current, err
}

// QuizPlayers returns those of the players that exist, with every round that is over counted.
func (l *League) QuizPlayers(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	idle, err := l.foreseeIdle(ctx, ids)
	if err != nil {
		return nil, err
	}
	players, err := l.Players(ctx, ids)
	if err == nil {
		maps.Copy(players, idle.Players)
	}
	return players, err
}

// foreseen holds idle rounds and their players, as closing the rounds will leave them.
type foreseen postgres.Play

// foreseeIdle is called before the stored rows are read, so that a round which
// the job closes in between is found closed by one read or the other.
func (l *League) foreseeIdle(ctx context.Context, ids []domain.PlayerID) (foreseen, error) {
	now := l.now()
	idle, err := l.IdlePlay(ctx, ids, now.Add(-l.rules.Quiz.Rounds.IdleLimit))
	if err != nil || len(idle.Rounds) == 0 {
		return foreseen{}, err
	}
	rounds := slices.Collect(maps.Values(idle.Rounds))
	for _, round := range rounds {
		l.rules.Quiz.Expire(&round.Round, now)
	}
	difficulties, err := l.Difficulties(ctx, countedQuestions(rounds))
	if err != nil {
		return foreseen{}, err
	}
	for _, round := range rounds {
		player := idle.Players[round.Player]
		round.RuleSet = l.ruleSet
		l.rules.RateRound(&player, round, difficulties)
		idle.Players[player.ID] = player
	}
	return foreseen(idle), nil
}

// round returns a stored round, which may be nil, as a reader is shown it.
func (f foreseen) round(stored *domain.Round) *domain.Round {
	if stored == nil || stored.Closed() {
		return stored
	}
	return cmp.Or(f.Rounds[stored.ID], stored)
}
