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

// Rounds returns those of the rounds that exist.
func (r Reader) Rounds(ctx context.Context, ids []string) (map[string]*domain.Round, error) {
	return roundsByID(r.q.Rounds(ctx, ids))
}

// RoundByRequest returns the round that a player started under a request id, or nil.
func (r Reader) RoundByRequest(ctx context.Context, player domain.PlayerID, requestID string) (*domain.Round, error) {
	row, found, err := optional(r.q.RoundByRequest(ctx, queries.RoundByRequestParams{Player: int64(player), RequestID: requestID}))
	if !found {
		return nil, err
	}
	return decodeRound(row)
}

// OpenAndDailyRounds returns each player's open round, and their daily round of a day.
func (r Reader) OpenAndDailyRounds(ctx context.Context, ids []domain.PlayerID, day time.Time) (map[domain.PlayerID]domain.CurrentRounds, error) {
	rounds, err := roundsByID(r.q.CurrentRounds(ctx, queries.CurrentRoundsParams{Players: int64s(ids), Day: day}))
	byPlayer := make(map[domain.PlayerID]domain.CurrentRounds, len(rounds))
	for _, round := range rounds {
		current := byPlayer[round.Player]
		if !round.Closed() {
			current.Open = round
		}
		if round.Day != nil && round.Day.Equal(day) {
			current.Daily = round
		}
		byPlayer[round.Player] = current
	}
	return byPlayer, err
}

// Play is some players and some of their rounds, as of one instant.
type Play struct {
	Players map[domain.PlayerID]domain.Player
	Rounds  map[string]*domain.Round
}

// IdlePlay returns those of the players who have an open round with no move
// since a time, and those rounds.
func (r Reader) IdlePlay(ctx context.Context, ids []domain.PlayerID, idleSince time.Time) (Play, error) {
	rows, err := r.q.IdlePlay(ctx, queries.IdlePlayParams{Players: int64s(ids), IdleSince: idleSince})
	return decodePlay(rows, err)
}

// IdleRounds names up to limit open rounds with no move since a time, the longest idle first.
func (r Reader) IdleRounds(ctx context.Context, idleSince time.Time, limit int) ([]domain.OwnRound, error) {
	rows, err := r.q.IdleRounds(ctx, queries.IdleRoundsParams{IdleSince: idleSince, MaxRows: int32(limit)})
	return column(rows, func(row queries.IdleRoundsRow) domain.OwnRound {
		return domain.OwnRound{Player: domain.PlayerID(row.Player), ID: row.ID}
	}), err
}

// LockPlay locks and returns those of the rounds that belong to one of the
// players named, with their players.
func (tx *Tx) LockPlay(ctx context.Context, rounds []domain.OwnRound) (Play, error) {
	rows, err := tx.q.LockPlay(ctx, queries.LockPlayParams{
		Players: column(rounds, func(own domain.OwnRound) int64 { return int64(own.Player) }),
		Ids:     column(rounds, func(own domain.OwnRound) string { return own.ID }),
	})
	return decodePlay(column(rows, func(row queries.LockPlayRow) queries.IdlePlayRow { return queries.IdlePlayRow(row) }), err)
}

// CreatePlayedRound stores a round that a locked player has just started.
func (tx *Tx) CreatePlayedRound(ctx context.Context, round domain.Round) {
	tx.check(tx.q.CreatePlayedRound(ctx, queries.CreatePlayedRoundParams{
		ID: round.ID, Player: int64(round.Player), ActiveAt: &round.ActiveAt, Day: round.Day,
		RequestID: round.RequestID, Digest: round.Digest, Round: tx.toJSON(roundDocOf(&round)),
	}))
}

// CreateRecordedRounds stores closed rounds that a studio ran, for locked players.
func (tx *Tx) CreateRecordedRounds(ctx context.Context, rounds []*domain.Round) {
	type round = *domain.Round
	tx.check(tx.q.CreateRecordedRounds(ctx, queries.CreateRecordedRoundsParams{
		Ids:          column(rounds, func(r round) string { return r.ID }),
		Players:      column(rounds, func(r round) int64 { return int64(r.Player) }),
		RatingDeltas: column(rounds, func(r round) float64 { return r.RatingDelta }),
		Digests:      column(rounds, func(r round) []byte { return r.Digest }),
		Rounds:       jsonColumn(tx, rounds, roundDocOf),
	}))
}

// SaveRound stores a round of a locked player.
func (tx *Tx) SaveRound(ctx context.Context, round *domain.Round) {
	params := queries.UpdateRoundParams{ID: round.ID, Round: tx.toJSON(roundDocOf(round)), RatingDelta: round.RatingDelta}
	if !round.Closed() {
		params.ActiveAt = &round.ActiveAt
	}
	tx.check(tx.q.UpdateRound(ctx, params))
}

// roundDoc is a round as it is stored.
type roundDoc struct {
	quiz.Round
	Turn    int32   `json:"turn,omitzero"`
	RuleSet RuleSet `json:"ruleSet,omitzero"`
}

func roundDocOf(r *domain.Round) roundDoc {
	return roundDoc{Round: r.Round, Turn: r.Turn, RuleSet: r.RuleSet}
}

func decodePlay(rows []queries.IdlePlayRow, err error) (Play, error) {
	players, err := playersByID(column(rows, func(row queries.IdlePlayRow) queries.Player { return row.Player }), err)
	rounds, err := roundsByID(column(rows, func(row queries.IdlePlayRow) queries.Round { return row.Round }), err)
	return Play{Players: players, Rounds: rounds}, err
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
	var doc roundDoc
	if err := json.Unmarshal(row.Round, &doc); err != nil {
		return nil, fmt.Errorf("decode round %q: %w", row.ID, err)
	}
	round.Round, round.Turn, round.RuleSet = doc.Round, doc.Turn, doc.RuleSet
	return round, nil
}
