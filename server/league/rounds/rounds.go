// Package rounds runs the quiz: rounds that are played here or recorded by a
// studio, their rating, their reviews, the challenges on them, and what players report of their questions.
package rounds

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/bank"
	"github.com/pitboard/pitboard/server/league/players"
)

// Service serves the rounds of one league.
type Service struct {
	db      *pg.Store
	rules   *domain.Rules
	ruleSet int32
	bank    *bank.Service
	moves   *pg.GroupCommit[*move]
}

// Start returns the service of a database, with its writers running. RuleSet is the id of the rules.
func Start(db *pg.Store, rules *domain.Rules, ruleSet int32, questions *bank.Service) *Service {
	s := &Service{db: db, rules: rules, ruleSet: ruleSet, bank: questions}
	s.moves = pg.StartGroupCommit(db, s.makeMoves)
	return s
}

// Stop stops the writers.
func (s *Service) Stop() { s.moves.Stop() }

// ByID returns those of the rounds that exist, as they are stored.
func (s *Service) ByID(ctx context.Context, ids []string) (map[string]*play.Round, error) {
	return byID(ctx, s.db.Reader, ids)
}

// Exist reports of each id whether a round has it.
func (s *Service) Exist(ctx context.Context, ids []string) ([]bool, error) {
	return s.db.RoundsExist(ctx, ids)
}

func byID(ctx context.Context, from pg.Reader, ids []string) (map[string]*play.Round, error) {
	return roundsByID(from.Rounds(ctx, ids))
}

// Of returns all of some players' rounds, in any order.
func Of(ctx context.Context, from pg.Reader, ids []domain.PlayerID) (map[domain.PlayerID][]*play.Round, error) {
	rounds, err := roundsByID(from.RoundsOf(ctx, pg.Int64s(ids)))
	byPlayer := make(map[domain.PlayerID][]*play.Round, len(ids))
	for _, round := range rounds {
		byPlayer[round.Player] = append(byPlayer[round.Player], round)
	}
	return byPlayer, err
}

// openAndDaily returns each player's open rounds, and their daily round of a day.
func openAndDaily(ctx context.Context, from pg.Reader, ids []domain.PlayerID, day time.Time) (map[domain.PlayerID]play.CurrentRounds, error) {
	rounds, err := roundsByID(from.CurrentRounds(ctx, queries.CurrentRoundsParams{Players: pg.Int64s(ids), Day: day}))
	byPlayer := make(map[domain.PlayerID]play.CurrentRounds, len(rounds))
	for _, round := range slices.SortedFunc(maps.Values(rounds), func(a, b *play.Round) int { return cmp.Compare(a.Number, b.Number) }) {
		current := byPlayer[round.Player]
		if !round.Closed() {
			current.Open = append(current.Open, round)
		}
		if round.Day != nil && round.Day.Equal(day) {
			current.Daily = round
		}
		byPlayer[round.Player] = current
	}
	return byPlayer, err
}

// inPlay is some players and some of their rounds, as of one instant.
type inPlay struct {
	Players map[domain.PlayerID]domain.Player
	Rounds  map[string]*play.Round
}

// lockPlay locks and returns those of the rounds that belong to one of the
// players named, with their players.
func lockPlay(ctx context.Context, tx *pg.Tx, rounds []play.OwnRound) (inPlay, error) {
	rows, err := tx.LockPlay(ctx, queries.LockPlayParams{
		Players: slice.Map(rounds, func(own play.OwnRound) int64 { return int64(own.Player) }),
		Ids:     slice.Map(rounds, func(own play.OwnRound) string { return own.ID }),
	})
	return decodePlay(slice.Map(rows, func(row queries.LockPlayRow) queries.IdlePlayRow { return queries.IdlePlayRow(row) }), err)
}

// Save stores a round of a locked player.
func Save(ctx context.Context, tx *pg.Tx, round *play.Round) {
	params := queries.UpdateRoundParams{ID: round.ID, Round: tx.JSON(roundDocOf(round)), RatingDelta: round.RatingDelta}
	if !round.Closed() {
		params.ActiveAt = &round.ActiveAt
	}
	if round.FinishedDaily() {
		params.DailyScore = new(int32(round.Marks().Score()))
	}
	tx.Check(tx.UpdateRound(ctx, params))
}

// roundDoc is a round as it is stored.
type roundDoc struct {
	quiz.Round
	Turn      int32     `json:"turn,omitzero"`
	RuleSet   int32     `json:"ruleSet,omitzero"`
	FirstTier quiz.Tier `json:"firstTier,omitzero"`
	Sealed    bool      `json:"sealed,omitempty"`
	StruckBy  []int64   `json:"struckBy,omitempty"`
}

func roundDocOf(r *play.Round) roundDoc {
	return roundDoc{Round: r.Round, Turn: r.Turn, RuleSet: r.RuleSet, FirstTier: r.FirstTier, Sealed: r.Sealed, StruckBy: r.StruckBy}
}

func decodePlay(rows []queries.IdlePlayRow, err error) (inPlay, error) {
	found, err := players.DecodeAll(slice.Map(rows, func(row queries.IdlePlayRow) queries.Player { return row.Player }), err)
	rounds, err := roundsByID(slice.Map(rows, func(row queries.IdlePlayRow) queries.Round { return row.Round }), err)
	return inPlay{Players: found, Rounds: rounds}, err
}

func roundsByID(rows []queries.Round, err error) (map[string]*play.Round, error) {
	if err != nil {
		return nil, err
	}
	return pg.Keyed(rows, decodeRound, func(r *play.Round) string { return r.ID })
}

func decodeRound(row queries.Round) (*play.Round, error) {
	round := &play.Round{ID: row.ID, Player: domain.PlayerID(row.Player), Number: row.Number, RatingDelta: row.RatingDelta, Digest: row.Digest, Day: row.Day}
	if row.RequestID != nil {
		round.RequestID = *row.RequestID
	}
	var doc roundDoc
	if err := json.Unmarshal(row.Round, &doc); err != nil {
		return nil, fmt.Errorf("decode round %q: %w", row.ID, err)
	}
	round.Round, round.Turn, round.RuleSet, round.FirstTier = doc.Round, doc.Turn, doc.RuleSet, doc.FirstTier
	round.Sealed, round.StruckBy = doc.Sealed, doc.StruckBy
	return round, nil
}
