package league

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// NextQuestion shows a round's next question, unless one is on show or the round is closed.
func (l *League) NextQuestion(ctx context.Context, player domain.PlayerID, id string) (domain.Round, error) {
	if err := domain.CheckID("round", id); err != nil {
		return domain.Round{}, err
	}
	m := &move{in: domain.OwnRound{Player: player, ID: id}}
	// This move makes queries of its own, which a group should not have to wait for.
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		m.apply = func(round *domain.Round, now time.Time) error { return showNext(ctx, tx, round, now) }
		return cmp.Or(l.makeMoves(ctx, tx, []*move{m}), m.refusal)
	})
	if err != nil {
		return domain.Round{}, err
	}
	return *m.round, nil
}

func showNext(ctx context.Context, tx *postgres.Tx, round *domain.Round, now time.Time) error {
	for next, ok := round.Next(); ok; next, ok = round.Next() {
		question, seen, err := tx.QuestionToShow(ctx, round.Player, next)
		if err != nil {
			return err
		}
		round.Show(question, seen, now, unpredictable())
	}
	if round.Open != nil {
		tx.MarkSeen(ctx, postgres.Sighting{Player: round.Player, Question: round.Open.Question})
	}
	return nil
}

// AnswerQuestion commits a player's answer, and rates the round if it was the last.
func (l *League) AnswerQuestion(ctx context.Context, player domain.PlayerID, answer domain.RoundAnswer) (domain.Round, error) {
	round, err := l.play(ctx, player, answer.Round, func(round *domain.Round, now time.Time) error {
		return l.rules.Answer(round, answer, now)
	})
	return round, domain.Under(err, "input")
}

// CloseRound ends a player's round early, and rates it.
func (l *League) CloseRound(ctx context.Context, player domain.PlayerID, id string) (domain.Round, error) {
	return l.play(ctx, player, id, func(round *domain.Round, now time.Time) error {
		l.rules.Quiz.Close(&round.Round, now)
		return nil
	})
}

// A move is one step that a player takes in one of their rounds.
type move struct {
	in domain.OwnRound
	// apply must leave the round as it was if it refuses.
	apply func(*domain.Round, time.Time) error

	// The result: the round as the transaction left it, or why the move was refused.
	round   *domain.Round
	refusal error
}

func (*move) size() int { return 1 }

// play makes a move by group commit. Rating a round locks its questions, and
// everyone plays the same ones in the daily, so a crowd must share those locks
// and not take turns at them.
func (l *League) play(ctx context.Context, player domain.PlayerID, id string, apply func(*domain.Round, time.Time) error) (domain.Round, error) {
	if err := domain.CheckID("round", id); err != nil {
		return domain.Round{}, err
	}
	m := &move{in: domain.OwnRound{Player: player, ID: id}, apply: apply}
	if err := l.moves.do(ctx, m); err != nil {
		return domain.Round{}, err
	}
	if m.refusal != nil {
		return domain.Round{}, m.refusal
	}
	return *m.round, nil
}

// makeMoves is the transaction of a group of moves. A round that has been idle
// for too long closes first, so a move finds it as the background job would have left it.
func (l *League) makeMoves(ctx context.Context, tx *postgres.Tx, moves []*move) error {
	locked, err := tx.LockPlay(ctx, each(moves, func(m *move) domain.OwnRound { return m.in }))
	if err != nil {
		return err
	}
	unsaved := maps.Clone(locked.Rounds)
	maps.DeleteFunc(unsaved, func(_ string, round *domain.Round) bool { return round.Closed() })

	var played []*domain.Round
	now := l.now()
	for _, m := range moves {
		if m.round = locked.Rounds[m.in.ID]; m.round == nil || m.round.Player != m.in.Player {
			m.refusal = domain.NoSuchRound("round", m.in.ID)
			continue
		}
		l.rules.Quiz.Expire(&m.round.Round, now)
		if m.refusal = m.apply(m.round, now); m.refusal == nil && unsaved[m.in.ID] != nil {
			played = append(played, m.round)
			delete(unsaved, m.in.ID)
		}
	}
	return l.savePlay(ctx, tx, locked.Players, played)
}

// savePlay stores rounds that were open when their players were locked, and
// rates those that have closed since.
func (l *League) savePlay(ctx context.Context, tx *postgres.Tx, players map[domain.PlayerID]domain.Player, rounds []*domain.Round) error {
	closed := slices.DeleteFunc(slices.Clone(rounds), func(round *domain.Round) bool { return !round.Closed() })
	if err := l.rateRounds(ctx, tx, players, closed); err != nil {
		return err
	}
	for _, round := range rounds {
		tx.SaveRound(ctx, round)
	}
	return nil
}
