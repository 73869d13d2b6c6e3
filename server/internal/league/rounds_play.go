package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// StartRound starts a round for a player, and closes any other that they have
// open. A repeated request, and a second one for today's daily, get the round
// that the first one started.
func (s *Store) StartRound(ctx context.Context, id domain.PlayerID, request domain.RoundRequest) (domain.Round, error) {
	if err := request.Check(s.now()); err != nil {
		return domain.Round{}, domain.Under(err, "input")
	}
	var round domain.Round
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		player, err := tx.lockPlayer(ctx, "", id)
		if err != nil {
			return err
		}
		round, err = s.startRound(ctx, tx, player, request)
		return domain.Under(err, "input")
	})
	if err == nil && s.idle(&round) {
		return s.CloseRound(ctx, id, round.ID)
	}
	return round, err
}

func (s *Store) startRound(ctx context.Context, tx *txn, player domain.Player, request domain.RoundRequest) (domain.Round, error) {
	if request.RequestID != nil {
		started, err := roundsByID(tx.RoundsByRequest(ctx, queries.RoundsByRequestParams{Player: int64(player.ID), RequestID: *request.RequestID}))
		if err != nil {
			return domain.Round{}, err
		}
		for _, round := range started {
			return *round, request.Repeats(*round)
		}
	}
	now := s.now()
	rounds, err := currentRounds(ctx, tx.Queries, []domain.PlayerID{player.ID}, now)
	if err != nil {
		return domain.Round{}, err
	}
	current := rounds[player.ID]
	if request.Mode == quiz.Daily && current.Daily != nil {
		return *current.Daily, nil
	}

	questions, err := s.questionsFor(ctx, tx, player.ID, request, now)
	if err != nil {
		return domain.Round{}, err
	}
	round, err := request.Start(player.ID, questions, now)
	if err != nil {
		return round, err
	}
	// This comes last, since it locks questions.
	if abandoned := current.Open; abandoned != nil {
		s.rules.Quiz.Expire(&abandoned.Round, now)
		s.rules.Quiz.Close(&abandoned.Round, now)
		if err := s.savePlay(ctx, tx, player, abandoned); err != nil {
			return round, err
		}
	}
	doc, err := json.Marshal(round.Round)
	if err != nil {
		return round, err
	}
	return round, tx.CreatePlayedRound(ctx, queries.CreatePlayedRoundParams{
		ID: round.ID, Player: int64(round.Player), ActiveAt: &now, Day: round.Day, RequestID: round.RequestID, Digest: round.Digest, Round: doc,
	})
}

// NextQuestion shows a round's next question, unless one is on show or the round is closed.
func (s *Store) NextQuestion(ctx context.Context, player domain.PlayerID, id string) (domain.Round, error) {
	return s.play(ctx, player, id, func(ctx context.Context, tx *txn, round *domain.Round, now time.Time) error {
		for next, ok := round.Next(); ok; next, ok = round.Next() {
			row, err := tx.QuestionToShow(ctx, queries.QuestionToShowParams{Player: int64(player), ID: next})
			if err != nil {
				return err
			}
			round.Show(decodeQuestion(row.Question), row.Seen, now, unpredictable())
		}
		if round.Open == nil {
			return nil
		}
		return tx.MarkSeen(ctx, queries.MarkSeenParams{Players: []int64{int64(player)}, Questions: []string{round.Open.Question}})
	})
}

// AnswerQuestion commits a player's answer, and rates the round if it was the last.
func (s *Store) AnswerQuestion(ctx context.Context, player domain.PlayerID, answer domain.RoundAnswer) (domain.Round, error) {
	round, err := s.play(ctx, player, answer.Round, func(_ context.Context, _ *txn, round *domain.Round, now time.Time) error {
		return s.rules.Answer(round, answer, now)
	})
	return round, domain.Under(err, "input")
}

// CloseRound ends a player's round early, and rates it.
func (s *Store) CloseRound(ctx context.Context, player domain.PlayerID, id string) (domain.Round, error) {
	return s.play(ctx, player, id, func(_ context.Context, _ *txn, round *domain.Round, now time.Time) error {
		s.rules.Quiz.Close(&round.Round, now)
		return nil
	})
}

// play makes a move in one of a player's rounds. A round that has been idle
// for too long closes first, so the move finds it as the background job would have left it.
func (s *Store) play(ctx context.Context, id domain.PlayerID, roundID string, move func(context.Context, *txn, *domain.Round, time.Time) error) (domain.Round, error) {
	if err := domain.CheckID("round", roundID); err != nil {
		return domain.Round{}, err
	}
	var round *domain.Round
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		row, err := tx.LockRound(ctx, queries.LockRoundParams{Player: int64(id), ID: roundID})
		if errors.Is(err, pgx.ErrNoRows) {
			return domain.NoSuchRound("round", roundID)
		}
		if err != nil {
			return err
		}
		player, err := decodePlayer(row.Player)
		if err != nil {
			return err
		}
		if round, err = decodeRound(row.Round); err != nil {
			return err
		}

		wasClosed, now := round.Closed(), s.now()
		s.rules.Quiz.Expire(&round.Round, now)
		if err := move(ctx, tx, round, now); err != nil || wasClosed {
			return err
		}
		return s.savePlay(ctx, tx, player, round)
	})
	if err != nil {
		return domain.Round{}, err
	}
	return *round, nil
}

// savePlay stores a round that was open when its player was locked, and rates it if it has closed since.
func (s *Store) savePlay(ctx context.Context, tx *txn, player domain.Player, round *domain.Round) error {
	if round.Closed() {
		if err := s.rateRounds(ctx, tx, map[domain.PlayerID]domain.Player{player.ID: player}, []*domain.Round{round}); err != nil {
			return err
		}
	}
	return tx.saveRound(ctx, round)
}
