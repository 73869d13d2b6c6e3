package play

import (
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

// SeenFact says that a player has been shown a question about a fact.
type SeenFact struct {
	Player domain.PlayerID
	Fact   string
}

// Scorebook turns checked reports into rounds, from what the database holds about
// the players, questions and rounds that they name.
type Scorebook struct {
	Rules quiz.Rules
	Now   time.Time
	// KnowsBank says that the sender may read the questions.
	KnowsBank bool

	Players   map[domain.PlayerID]domain.Player
	Questions map[string]quiz.Question
	Rounds    map[string]*Round
	Seen      map[SeenFact]bool
	// Strikes holds those in force against the players.
	Strikes []Strike
}

// Record returns the round of each report, and those of them that are new and
// are still to be rated and stored, both in the order given.
func (b *Scorebook) Record(reports []RoundReport) (all, fresh []*Round, err error) {
	for i, report := range reports {
		round, isNew, err := b.record(report)
		if err != nil {
			return nil, nil, domain.Under(err, "rounds[%d]", i)
		}
		if all = append(all, round); isNew {
			fresh = append(fresh, round)
		}
	}
	return all, fresh, nil
}

func (b *Scorebook) record(report RoundReport) (round *Round, isNew bool, err error) {
	closedAt, err := domain.ResultTime("closedAt", report.StatedAt, b.Now)
	if err != nil {
		return nil, false, err
	}
	if stored, found := b.Rounds[report.ID]; found {
		if report.Contradicts(stored) {
			err = domain.Errorf(domain.CodeConflict, "id", "round %q was sent before with other content; a round cannot be changed, so give a new round a new id", report.ID)
		}
		return stored, false, err
	}
	round = &Round{ID: report.ID, Player: report.Player, Digest: report.digest(), Sealed: !b.KnowsBank}
	switch player, known := b.Players[report.Player]; {
	case !known:
		return nil, false, domain.NoSuchPlayer("player", report.Player.String())
	case player.Deleted, report.StatedAt != nil && closedAt.Before(player.Quiz.Since):
		// A late result must neither bring back the player or what they erased, nor hold up the rest of its batch.
		round.Round = b.Rules.Record(report.Mode, nil, closedAt)
		return round, false, nil
	}

	results, err := b.results(report)
	if err != nil {
		return nil, false, err
	}
	round.Round = b.Rules.Record(report.Mode, results, closedAt)
	for _, strike := range b.Strikes {
		if strike.Player == round.Player && closedAt.Before(strike.At) {
			strike.Apply(round)
		}
	}
	b.Rounds[round.ID] = round
	return round, true, nil
}

func (b *Scorebook) results(report RoundReport) ([]quiz.Result, error) {
	results := make([]quiz.Result, len(report.Answers))
	for i, a := range report.Answers {
		q, found := b.Questions[a.Question]
		if !found {
			return nil, domain.Under(NoSuchQuestion("question", a.Question), "answers[%d]", i)
		}
		chosen, err := a.chosen(q, b.KnowsBank)
		if err != nil {
			return nil, domain.Under(err, "answers[%d]", i)
		}
		fact := SeenFact{Player: report.Player, Fact: q.Fact}
		results[i] = quiz.Result{Question: q, Seen: b.Seen[fact], Correct: a.Correct, Chosen: chosen, Elapsed: a.Elapsed}
		b.Seen[fact] = true
	}
	return results, nil
}
