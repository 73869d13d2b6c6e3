package postgres

import (
	"context"
	cryptorand "crypto/rand"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// The questions stand in a circle, in the random order of their lots. A draw
// reads a stretch of it from a random point and picks from that, so its cost
// does not grow with the bank.

// candidatesPerQuestion makes a stretch long enough for uneven gaps between lots to even out.
const candidatesPerQuestion = 10

// unpredictable returns a source of chance that a player cannot work out from what they have been shown.
func unpredictable() *rand.Rand {
	var seed [32]byte
	cryptorand.Read(seed[:])
	return rand.New(rand.NewChaCha8(seed))
}

// questionsFor returns the ids of the questions that a player's request gets, in order.
func (s *Store) questionsFor(ctx context.Context, tx *txn, player domain.PlayerID, request domain.RoundRequest, now time.Time) ([]string, error) {
	pool := s.rules.Pool(request)
	var (
		fixed []string
		err   error
	)
	switch request.Mode {
	case quiz.Daily:
		fixed, err = s.daily(ctx, tx, quiz.DayOf(now))
	case quiz.Archive:
		fixed, err = s.daily(ctx, tx, *request.Day)
	case quiz.Duel, quiz.Shared:
		fixed, err = s.rerun(ctx, tx, *request.Source, now)
	default:
		if err := tx.checkMarque(ctx, request.Marque); err != nil {
			return nil, err
		}
		if pool.Mode.Rated() {
			return tx.draw(ctx, pool, preference{unseenBy: player}, preference{})
		}
		return tx.draw(ctx, pool, preference{})
	}
	if err != nil {
		return nil, err
	}
	bank, err := questionsByID(tx.Questions(ctx, fixed))
	return slices.DeleteFunc(fixed, func(id string) bool { return !bank[id].AskedIn(request.Mode) }), err
}

func (tx *txn) checkMarque(ctx context.Context, name *string) error {
	if name == nil {
		return nil
	}
	found, err := tx.Marques(ctx, []string{quiz.MarqueID(*name)})
	if err == nil && len(found) == 0 {
		return domain.NoSuchMarque("marque", *name)
	}
	return err
}

func (s *Store) rerun(ctx context.Context, tx *txn, source string, now time.Time) ([]string, error) {
	rounds, err := roundsByID(tx.Rounds(ctx, []string{source}))
	if err != nil {
		return nil, err
	}
	round, found := rounds[source]
	if !found {
		return nil, domain.NoSuchRound("source", source)
	}
	return s.rules.Rerun(*round, now)
}

// daily returns a day's questions. Whoever asks first has them drawn, if
// possible from facts that no daily of the year before has used.
func (s *Store) daily(ctx context.Context, tx *txn, day time.Time) ([]string, error) {
	if kept, err := tx.Daily(ctx, day); err != nil || len(kept) > 0 {
		return kept, err
	}
	used, err := tx.DailyFacts(ctx, queries.DailyFactsParams{FromDay: day.AddDate(-1, 0, 0), BeforeDay: day})
	if err != nil {
		return nil, err
	}
	drawn, err := tx.draw(ctx, s.rules.Pool(domain.RoundRequest{Mode: quiz.Daily}), preference{staleFacts: used}, preference{})
	if err != nil || len(drawn) == 0 {
		return nil, err
	}
	return tx.KeepDaily(ctx, queries.KeepDailyParams{Day: day, Questions: drawn})
}

// A preference narrows a pool for as long as that leaves questions to draw.
// The zero value takes any.
type preference struct {
	unseenBy   domain.PlayerID
	staleFacts []string
}

// draw picks a round's questions from a pool, by each preference in turn until it has enough.
func (tx *txn) draw(ctx context.Context, pool domain.Pool, preferences ...preference) ([]string, error) {
	if err := tx.PlanForDrawing(ctx); err != nil {
		return nil, err
	}
	var drawn []quiz.Candidate
	chance := unpredictable()
	for _, prefer := range preferences {
		// A longer stretch is needed only where a few facts have very many twins.
		for length, more := candidatesPerQuestion*pool.Length, true; more && len(drawn) < pool.Length; length *= 4 {
			candidates, err := tx.stretch(ctx, pool, prefer, chance.Float64(), length)
			if err != nil {
				return nil, err
			}
			drawn, more = quiz.Draw(drawn, candidates, pool.Length, chance), len(candidates) == length
		}
	}
	return column(drawn, func(c quiz.Candidate) string { return c.Question }), nil
}

// stretch returns up to length questions that follow a point on the circle.
func (tx *txn) stretch(ctx context.Context, pool domain.Pool, prefer preference, from float64, length int) ([]quiz.Candidate, error) {
	params := queries.CandidatesParams{
		FromLot: from, BelowLot: 1, MaxRows: int32(length),
		VerifiedOnly: pool.Mode.Rated(), Marque: pool.Marque, Chapter: pool.Chapter, Estimate: string(pool.Estimate),
		UnseenBy: int64(prefer.unseenBy), StaleFacts: prefer.staleFacts,
	}
	rows, err := tx.Candidates(ctx, params)
	if err == nil && len(rows) < length {
		var rest []queries.CandidatesRow
		params.FromLot, params.BelowLot, params.MaxRows = 0, from, int32(length-len(rows))
		rest, err = tx.Candidates(ctx, params)
		rows = append(rows, rest...)
	}
	return column(rows, func(row queries.CandidatesRow) quiz.Candidate {
		return quiz.Candidate{Question: row.ID, Fact: row.Fact}
	}), err
}
