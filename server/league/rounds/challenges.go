package rounds

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/players"
)

// CreateChallenge returns the code of the challenge on one of a player's closed rounds, which it creates if there is none.
func (s *Service) CreateChallenge(ctx context.Context, player domain.PlayerID, id string) (code string, _ error) {
	if err := domain.CheckID("round", id); err != nil {
		return "", err
	}
	var c queries.CreateChallengeParams
	m := &move{in: play.OwnRound{Player: player, ID: id}, apply: func(round *play.Round, now time.Time) (err error) {
		c = queries.CreateChallengeParams{Code: play.NewChallengeCode(), Round: round.ID, Day: round.Day}
		c.Questions, err = play.ChallengeQuestions(s.rules, *round, now)
		return err
	}}
	err := s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) (err error) {
		if err := cmp.Or(s.makeMoves(ctx, tx, []*move{m}), m.refusal); err != nil {
			return err
		}
		code, err = tx.CreateChallenge(ctx, c)
		enterAttempt(ctx, tx, code, m.round)
		return err
	})
	return code, err
}

// takeChallenge returns a locked player's one attempt at a challenge, and starts it if they have
// none. At a challenge on a daily, that is their own daily of the day if they have or can have one.
func (s *Service) takeChallenge(ctx context.Context, tx *pg.Tx, player domain.Player, request play.RoundRequest, now time.Time) (round play.Round, err error) {
	c, found, err := pg.Optional(tx.HoldChallenge(ctx, *request.Challenge))
	if !found {
		return round, cmp.Or(err, play.NoSuchChallenge("challenge", *request.Challenge))
	}
	rows, err := tx.RoundsForChallenge(ctx, queries.RoundsForChallengeParams{Challenge: c.Code, Player: int64(player.ID), Day: c.Day})
	earlier, err := pg.Decoded(rows, err, decodeRound)
	if err != nil {
		return round, err
	}

	if i := slices.IndexFunc(earlier, func(r *play.Round) bool { return !r.Closed() || r.Finished() }); i >= 0 {
		round = *earlier[i]
	} else if round, err = s.rerun(ctx, tx, player, request, c.Questions, c.Day, now); err != nil {
		return round, err
	}
	enterAttempt(ctx, tx, c.Code, &round)
	return round, nil
}

func enterAttempt(ctx context.Context, tx *pg.Tx, code string, round *play.Round) {
	tx.Check(tx.EnterAttempt(ctx, queries.EnterAttemptParams{Challenge: code, Player: int64(round.Player), Round: round.ID}))
	finishAttempts(ctx, tx, round)
}

// finishAttempts gives a finished round's result to each challenge that it is an attempt at, or takes it away if the round is struck.
func finishAttempts(ctx context.Context, tx *pg.Tx, round *play.Round) {
	if !round.Finished() {
		return
	}
	right := []string{}
	for i, mark := range round.Marks() {
		if mark {
			right = append(right, round.Answers[i].Question)
		}
	}
	tx.Check(tx.FinishAttempts(ctx, queries.FinishAttemptsParams{Round: round.ID, AnsweredRight: right, Stands: !round.Struck()}))
}

// Challenges returns those of the challenges that exist.
func (s *Service) Challenges(ctx context.Context, codes []string) (map[string]play.Challenge, error) {
	rows, err := s.db.ChallengeResults(ctx, queries.ChallengeResultsParams{
		Codes: slices.Compact(slices.Sorted(slices.Values(codes))), MaxRows: 1 + play.MaxChallengeResults,
	})
	if len(rows) == 0 {
		return nil, err
	}
	named, err := players.ByID(ctx, s.db.Reader, slice.Map(rows, func(row queries.ChallengeResultsRow) domain.PlayerID { return domain.PlayerID(row.Player) }))
	challenges := make(map[string]play.Challenge, len(codes))
	for _, row := range rows {
		if _, begun := challenges[row.Code]; !begun && !row.Challenger {
			continue // The challenger's round is struck.
		}
		result := play.ChallengeResult{Player: domain.PlayerID(row.Player), Number: len(challenges[row.Code].Results) + 1, Marks: row.Marks}
		if p := named[result.Player]; p.Public() {
			result.Pseudonym = p.Pseudonym
		}
		challenges[row.Code] = play.Challenge{
			Code: row.Code, Round: row.Round, Length: len(row.Marks), Day: row.Day, Results: append(challenges[row.Code].Results, result),
		}
	}
	return challenges, err
}

// Attempts returns the ids of the rounds with which players have taken challenges.
func (s *Service) Attempts(ctx context.Context, asked []play.Attempt) (map[play.Attempt]string, error) {
	rows, err := s.db.Attempts(ctx, queries.AttemptsParams{
		Challenges: slice.Map(asked, func(a play.Attempt) string { return a.Challenge }),
		Players:    slice.Map(asked, func(a play.Attempt) int64 { return int64(a.Player) }),
	})
	rounds := make(map[play.Attempt]string, len(rows))
	for _, row := range rows {
		rounds[play.Attempt{Player: domain.PlayerID(row.Player), Challenge: row.Challenge}] = row.Round
	}
	return rounds, err
}

// ChallengesOf returns for each round the code of a challenge that it took, or else of the one that was made of it.
func (s *Service) ChallengesOf(ctx context.Context, rounds []string) (map[string]string, error) {
	rows, err := s.db.ChallengesOfRounds(ctx, rounds)
	codes := make(map[string]string, len(rows))
	for _, row := range rows {
		codes[row.Round] = row.Challenge
	}
	return codes, err
}
