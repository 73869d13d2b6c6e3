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

// unpredictable returns a source of chance that a player cannot work out from what they have been shown.
func unpredictable() *rand.Rand {
	return rand.New(rand.NewChaCha8([32]byte(randomBytes(32))))
}

// questionsFor returns the ids of the questions that a player's request gets, in order.
func (l *League) questionsFor(ctx context.Context, tx *postgres.Tx, player domain.PlayerID, request domain.RoundRequest, now time.Time) ([]string, error) {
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
		return l.draw(ctx, tx, player, l.rules.Pool(request))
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
	asked, err := tx.DailyNumbers(ctx, day.AddDate(-1, 0, 0), day)
	if err != nil {
		return nil, err
	}
	edition, err := tx.Edition(ctx)
	if err != nil {
		return nil, err
	}
	bank, err := l.catalogs.forWriter(ctx, tx, edition)
	if err != nil {
		return nil, err
	}
	drawn := bank.draw(l.rules.Pool(domain.RoundRequest{Mode: quiz.Daily}), bank.withTwins(setOf(asked)), unpredictable())
	if len(drawn) == 0 {
		return nil, nil
	}
	return tx.KeepDaily(ctx, day, drawn)
}

// draw picks a round's questions from a pool. A rated round gets the facts that the player has not seen first.
func (l *League) draw(ctx context.Context, tx *postgres.Tx, player domain.PlayerID, pool domain.Pool) ([]string, error) {
	var rated []domain.PlayerID
	if pool.Mode.Rated() {
		rated = append(rated, player)
	}
	seen, edition, err := tx.SeenQuestions(ctx, rated)
	if err != nil {
		return nil, err
	}
	bank, err := l.catalogs.forWriter(ctx, tx, edition)
	if err != nil {
		return nil, err
	}
	return bank.draw(pool, bank.withTwins(seen[player]), unpredictable()), nil
}
