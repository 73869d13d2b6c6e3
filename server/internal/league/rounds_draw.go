package league

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// Each question has a random lot from 0 to 1. A draw reads the questions whose
// lots follow a random point, going on from 0 when it reaches 1, and picks from
// those. So it reads a short stretch of the bank, however large that is.

// candidatesPerQuestion makes a stretch long enough for uneven gaps between lots to even out.
const candidatesPerQuestion = 10

// unpredictable returns a source of chance that a player cannot work out from what they have been shown.
func unpredictable() *rand.Rand {
	return rand.New(rand.NewChaCha8([32]byte(randomBytes(32))))
}

// questionsFor returns the ids of the questions that a player's request gets, in order.
func (l *League) questionsFor(ctx context.Context, tx *postgres.Tx, player domain.PlayerID, request domain.RoundRequest, now time.Time) ([]string, error) {
	pool := l.rules.Pool(request)
	var (
		fixed []string
		err   error
	)
	switch request.Mode {
	case quiz.Daily:
		fixed, err = l.daily(ctx, tx, quiz.DayOf(now))
	case quiz.Archive:
		fixed, err = l.daily(ctx, tx, *request.Day)
	case quiz.Duel, quiz.Shared:
		fixed, err = l.rerun(ctx, tx, *request.Source, now)
	default:
		if err := checkMarque(ctx, tx, request.Marque); err != nil {
			return nil, err
		}
		if pool.Mode.Rated() {
			return draw(ctx, tx, postgres.Stretch{Pool: pool, UnseenBy: player}, postgres.Stretch{Pool: pool})
		}
		return draw(ctx, tx, postgres.Stretch{Pool: pool})
	}
	if err != nil {
		return nil, err
	}
	bank, err := tx.Questions(ctx, fixed)
	return slices.DeleteFunc(fixed, func(id string) bool { return !bank[id].AskedIn(request.Mode) }), err
}

func checkMarque(ctx context.Context, tx *postgres.Tx, name *string) error {
	if name == nil {
		return nil
	}
	found, err := tx.Marques(ctx, []string{quiz.MarqueID(*name)})
	if err == nil && len(found) == 0 {
		return domain.NoSuchMarque("marque", *name)
	}
	return err
}

func (l *League) rerun(ctx context.Context, tx *postgres.Tx, source string, now time.Time) ([]string, error) {
	rounds, err := tx.Rounds(ctx, []string{source})
	if err != nil {
		return nil, err
	}
	round, found := rounds[source]
	if !found {
		return nil, domain.NoSuchRound("source", source)
	}
	return l.rules.Rerun(*round, now)
}

// daily returns a day's questions. They are drawn when the first player asks,
// if possible from facts that no daily of the year before has used.
func (l *League) daily(ctx context.Context, tx *postgres.Tx, day time.Time) ([]string, error) {
	if kept, err := tx.Daily(ctx, day); err != nil || len(kept) > 0 {
		return kept, err
	}
	used, err := tx.DailyFacts(ctx, day.AddDate(-1, 0, 0), day)
	if err != nil {
		return nil, err
	}
	pool := l.rules.Pool(domain.RoundRequest{Mode: quiz.Daily})
	drawn, err := draw(ctx, tx, postgres.Stretch{Pool: pool, Without: used}, postgres.Stretch{Pool: pool})
	if err != nil || len(drawn) == 0 {
		return nil, err
	}
	return tx.KeepDaily(ctx, day, drawn)
}

// draw picks a round's questions from each source in turn, until it has enough.
func draw(ctx context.Context, tx *postgres.Tx, sources ...postgres.Stretch) ([]string, error) {
	var drawn []quiz.Candidate
	chance := unpredictable()
	for _, source := range sources {
		wanted := source.Pool.Length
		// A longer stretch is needed only where a few facts have very many twins.
		for length, more := candidatesPerQuestion*wanted, true; more && len(drawn) < wanted; length *= 4 {
			candidates, err := following(ctx, tx, source, chance.Float64(), length)
			if err != nil {
				return nil, err
			}
			drawn, more = quiz.Draw(drawn, candidates, wanted, chance), len(candidates) == length
		}
	}
	return each(drawn, func(c quiz.Candidate) string { return c.Question }), nil
}

// following returns up to length questions whose lots follow a point.
func following(ctx context.Context, tx *postgres.Tx, s postgres.Stretch, point float64, length int) ([]quiz.Candidate, error) {
	s.FromLot, s.BelowLot = point, 1
	found, err := tx.Candidates(ctx, s, length)
	if err != nil || len(found) == length {
		return found, err
	}
	s.FromLot, s.BelowLot = 0, point
	rest, err := tx.Candidates(ctx, s, length-len(found))
	return append(found, rest...), err
}
