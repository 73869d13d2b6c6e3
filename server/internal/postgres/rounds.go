package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// roundsPerSweep bounds one transaction of [Store.CloseIdleRounds], and so how long it holds questions.
const roundsPerSweep = 100

// OwnRounds returns those of the rounds that exist and are their asker's. It
// closes an idle one, of which a player has at most one.
func (s *Store) OwnRounds(ctx context.Context, asked []domain.OwnRound) (map[domain.OwnRound]domain.Round, error) {
	rounds, err := roundsByID(s.read.Rounds(ctx, column(asked, func(own domain.OwnRound) string { return own.ID })))
	if err != nil {
		return nil, err
	}
	found := make(map[domain.OwnRound]domain.Round, len(rounds))
	for _, own := range asked {
		round := rounds[own.ID]
		if round == nil || round.Player != own.Player {
			continue
		}
		if s.idle(round) {
			if *round, err = s.CloseRound(ctx, own.Player, own.ID); err != nil {
				return nil, err
			}
		}
		found[own] = *round
	}
	return found, nil
}

// CurrentRounds returns the players' open rounds and today's dailies. It closes
// the idle ones that it finds, so a reader never waits for [Store.CloseIdleRounds].
func (s *Store) CurrentRounds(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.CurrentRounds, error) {
	current, err := currentRounds(ctx, s.read, ids, s.now())
	var idle []domain.PlayerID
	for id, rounds := range current {
		if rounds.Open != nil && s.idle(rounds.Open) {
			idle = append(idle, id)
		}
	}
	if err != nil || idle == nil {
		return current, err
	}

	players, err := s.closeIdle(ctx, idle)
	if err != nil {
		return nil, err
	}
	if current, err = currentRounds(ctx, s.read, ids, s.now()); err != nil {
		return nil, err
	}
	for id, player := range players {
		rounds := current[id]
		rounds.Progress = &player.Quiz
		current[id] = rounds
	}
	return current, nil
}

// CloseIdleRounds closes and rates the rounds that their players have walked
// away from. Any number of nodes may call it at once.
func (s *Store) CloseIdleRounds(ctx context.Context) error {
	for {
		since := s.now().Add(-s.rules.Quiz.Rounds.IdleLimit)
		idle, err := s.read.IdlePlayers(ctx, queries.IdlePlayersParams{IdleSince: since, MaxRows: roundsPerSweep})
		if err != nil || len(idle) == 0 {
			return err
		}
		_, err = s.closeIdle(ctx, column(idle, func(id int64) domain.PlayerID { return domain.PlayerID(id) }))
		if err != nil || len(idle) < roundsPerSweep {
			return err
		}
	}
}

func (s *Store) idle(round *domain.Round) bool {
	return !round.Closed() && !s.now().Before(s.rules.Quiz.ExpiresAt(&round.Round))
}

// closeIdle closes those of the players' rounds that are still idle once they
// are locked, and returns the players as that leaves them.
func (s *Store) closeIdle(ctx context.Context, ids []domain.PlayerID) (players map[domain.PlayerID]domain.Player, err error) {
	err = s.write(ctx, func(ctx context.Context, tx *txn) error {
		if players, err = tx.lockPlayers(ctx, ids); err != nil {
			return err
		}
		now := s.now()
		current, err := currentRounds(ctx, tx.Queries, ids, now)
		if err != nil {
			return err
		}
		var closed []*domain.Round
		for _, id := range ids {
			if round := current[id].Open; round != nil && s.rules.Quiz.Expire(&round.Round, now) {
				closed = append(closed, round)
			}
		}
		if err := s.rateRounds(ctx, tx, players, closed); err != nil {
			return err
		}
		for _, round := range closed {
			if err := tx.saveRound(ctx, round); err != nil {
				return err
			}
		}
		return nil
	})
	return players, err
}

func currentRounds(ctx context.Context, q *queries.Queries, ids []domain.PlayerID, now time.Time) (map[domain.PlayerID]domain.CurrentRounds, error) {
	today := quiz.DayOf(now)
	rounds, err := roundsByID(q.CurrentRounds(ctx, queries.CurrentRoundsParams{Players: int64s(ids), Day: today}))
	byPlayer := make(map[domain.PlayerID]domain.CurrentRounds, len(rounds))
	for _, round := range rounds {
		current := byPlayer[round.Player]
		if !round.Closed() {
			current.Open = round
		}
		if round.Day != nil && round.Day.Equal(today) {
			current.Daily = round
		}
		byPlayer[round.Player] = current
	}
	return byPlayer, err
}

func (tx *txn) saveRound(ctx context.Context, round *domain.Round) error {
	doc, err := json.Marshal(round.Round)
	if err != nil {
		return err
	}
	params := queries.UpdateRoundParams{ID: round.ID, Round: doc, RatingDelta: round.RatingDelta}
	if !round.Closed() {
		params.ActiveAt = &round.ActiveAt
	}
	return tx.UpdateRound(ctx, params)
}

func roundsByID(rows []queries.Round, err error) (map[string]*domain.Round, error) {
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodeRound, func(r *domain.Round) string { return r.ID })
}

func decodeRound(row queries.Round) (*domain.Round, error) {
	round := &domain.Round{ID: row.ID, Player: domain.PlayerID(row.Player), RatingDelta: row.RatingDelta, Digest: row.Digest, Day: row.Day}
	if row.RequestID != nil {
		round.RequestID = *row.RequestID
	}
	if err := json.Unmarshal(row.Round, &round.Round); err != nil {
		return nil, fmt.Errorf("decode round %q: %w", row.ID, err)
	}
	return round, nil
}
