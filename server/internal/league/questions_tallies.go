package league

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A round that closes is only queued, and the background job adds its answers to the
// questions' tallies. Until it has, a reader adds them in memory.

// roundsPerTally bounds the queued rounds that one transaction or one reader takes. It is
// a whole batch of recorded rounds, so that a studio reads back at once what it has sent.
const roundsPerTally = domain.MaxBatch

// TallyAnswers adds the answers of the rounds that have closed to the stored tallies.
func (l *League) TallyAnswers(ctx context.Context) error {
	taken, err := l.UntalliedRounds(ctx, 1)
	for more := len(taken) > 0; more && err == nil; more = len(taken) == roundsPerTally {
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
			if taken, err = tx.TakeUntalliedRounds(ctx, roundsPerTally); err != nil {
				return err
			}
			tallies, err := l.tallyRounds(ctx, tx.Reader, taken)
			tx.AddTallies(ctx, tallies)
			return err
		})
	}
	return err
}

// Tallies returns the tally of each question. No question may be named twice.
func (l *League) Tallies(ctx context.Context, questions []string) ([]quiz.Tally, error) {
	var tallies quiz.Tallies
	err := l.store.Snapshot(ctx, func(ctx context.Context, from postgres.Reader) (err error) {
		if tallies, err = l.queuedTallies(ctx, from); err != nil {
			return err
		}
		return from.AddStoredTallies(ctx, tallies, questions)
	})
	return each(questions, func(id string) quiz.Tally { return tallies[id] }), err
}

// queuedTallies returns what the job is about to store. The stored tallies must be
// read from the same snapshot, or a round could be in both or in neither.
func (l *League) queuedTallies(ctx context.Context, from postgres.Reader) (quiz.Tallies, error) {
	queued, err := from.UntalliedRounds(ctx, roundsPerTally)
	if err != nil || len(queued) == 0 {
		return quiz.Tallies{}, err
	}
	return l.tallyRounds(ctx, from, queued)
}

func (l *League) tallyRounds(ctx context.Context, from postgres.Reader, ids []string) (quiz.Tallies, error) {
	found, err := from.Rounds(ctx, ids)
	if err != nil {
		return nil, err
	}
	rounds := slices.Collect(maps.Values(found))
	players, err := from.Players(ctx, each(rounds, func(r *domain.Round) domain.PlayerID { return r.Player }))
	tallies := quiz.Tallies{}
	for _, round := range rounds {
		p := players[round.Player]
		tallies.AddRound(&round.Round, p.MovesDifficulty() && l.rules.Quiz.Strong(p.Quiz))
	}
	return tallies, err
}
