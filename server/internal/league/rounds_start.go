package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// StartRound starts a round for a player, and closes any other that they have
// open. A repeated request, and a second one for today's daily, get the round
// that the first one started.
func (l *League) StartRound(ctx context.Context, id domain.PlayerID, request domain.RoundRequest) (round domain.Round, err error) {
	if err := request.Check(l.now()); err != nil {
		return round, domain.Under(err, "input")
	}
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		player, err := lockAccount(ctx, tx, "", id)
		if err != nil {
			return err
		}
		round, err = l.startRound(ctx, tx, player, request)
		return domain.Under(err, "input")
	})
	if err == nil && !round.Closed() && !l.now().Before(l.rules.Quiz.ExpiresAt(&round.Round)) {
		return l.CloseRound(ctx, id, round.ID) // It was started earlier, and has run out since.
	}
	return round, err
}

func (l *League) startRound(ctx context.Context, tx *postgres.Tx, player domain.Player, request domain.RoundRequest) (domain.Round, error) {
	if request.RequestID != nil {
		switch started, err := tx.RoundByRequest(ctx, player.ID, *request.RequestID); {
		case err != nil:
			return domain.Round{}, err
		case started != nil:
			return *started, request.Repeats(*started)
		}
	}
	now := l.now()
	rounds, err := tx.OpenAndDailyRounds(ctx, []domain.PlayerID{player.ID}, quiz.DayOf(now))
	if err != nil {
		return domain.Round{}, err
	}
	current := rounds[player.ID]
	if request.Mode == quiz.Daily && current.Daily != nil {
		return *current.Daily, nil
	}

	questions, err := l.questionsFor(ctx, tx, player.ID, request, now)
	if err != nil {
		return domain.Round{}, err
	}
	round, err := request.Start(player.ID, questions, now)
	if err != nil {
		return round, err
	}
	// This comes last, since it locks questions.
	if abandoned := current.Open; abandoned != nil {
		l.rules.Quiz.Expire(&abandoned.Round, now)
		l.rules.Quiz.Close(&abandoned.Round, now)
		if err := l.savePlay(ctx, tx, map[domain.PlayerID]domain.Player{player.ID: player}, []*domain.Round{abandoned}); err != nil {
			return round, err
		}
	}
	tx.CreatePlayedRound(ctx, round)
	return round, nil
}
