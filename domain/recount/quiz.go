package recount

import (
	"cmp"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
)

// Quiz recounts players' quiz ratings.
type Quiz struct {
	// Rules returns a rule set by its id, or those to assume for zero.
	Rules func(ruleSet int32) *quiz.Rules
	// Assumed returns the difficulty to take for an answer that did not store the one it met.
	Assumed func(question string) float64
}

// Progress rates a player's closed rounds from the start, each answer against
// the difficulty that it met. It sorts the rounds.
func (q Quiz) Progress(rounds []*play.Round) quiz.Progress {
	p, _ := q.Months(rounds)
	return p
}

// Gains holds a player's gain in each month that they have one in.
type Gains map[contest.ID]contest.MonthGain

// Months is [Quiz.Progress], and also returns the gains on the way.
func (q Quiz) Months(rounds []*play.Round) (p quiz.Progress, gains Gains) {
	gains = Gains{}
	slices.SortFunc(rounds, func(a, b *play.Round) int {
		return cmp.Or(cmp.Compare(a.Turn, b.Turn), a.ClosedAt.Compare(b.ClosedAt), cmp.Compare(a.ID, b.ID))
	})
	met := map[string]quiz.Difficulty{}
	for _, round := range rounds {
		if !round.Closed() {
			continue
		}
		clear(met)
		for _, a := range round.Answers {
			switch {
			case a.Difficulty != nil:
				met[a.Question] = quiz.Difficulty{Logits: *a.Difficulty}
			case a.NotCounted == quiz.Counts:
				met[a.Question] = quiz.Difficulty{Logits: q.Assumed(a.Question)}
			}
		}
		rules := q.Rules(round.RuleSet)
		rules.Advance(&p, &round.Round, met, false)
		if gain, played := contest.GainOf(rules, p); played {
			gains[contest.MonthID(gain.Month)] = gain
		}
	}
	return p, gains
}

// ChangesTo returns how a correction changes a player's gains.
func (g Gains) ChangesTo(corrected Gains, player domain.PlayerID) (changes []contest.GainChange) {
	for month, is := range corrected {
		if was, had := g[month]; !had {
			changes = append(changes, contest.GainChange{Player: player, MonthGain: is})
		} else if was != is {
			changes = append(changes, contest.GainChange{Player: player, MonthGain: is, Was: &was.Gain})
		}
	}
	for month, was := range g {
		if _, stays := corrected[month]; !stays {
			changes = append(changes, contest.GainChange{Player: player, MonthGain: was, Gone: true})
		}
	}
	return changes
}

// ApplyToRound makes a correction of the quiz in a round that it may concern, and reports whether that changed the round.
func (c Correction) ApplyToRound(round *play.Round) bool {
	switch c.Kind {
	case RevertCorrection:
		return round.Revert(c.Reverts)
	case StrikePlayer:
		return play.Strike{Number: c.Number, Player: c.Player, Since: c.Since, At: c.RequestedAt}.Apply(round)
	default:
		return round.Void(quiz.Void{By: c.Number, Reason: quiz.QuestionVoided}, func(s *quiz.Showing) bool {
			return s.Question == c.Question && (c.Kind == VoidQuestion || s.KeyVersion == c.KeyVersion)
		})
	}
}

// Shift returns a stored progress, moved by the difference between two recounts:
// one of the player's rounds as they were, and one as they are corrected. Where the
// first gives what is stored, as it does unless difficulties had to be assumed,
// the result is the second.
func Shift(rules *quiz.Rules, stored, was, is quiz.Progress) quiz.Progress {
	rating := func(stored, was, is quiz.Rating) quiz.Rating {
		value := func(r quiz.Rating) float64 { return rules.Overall(quiz.Progress{Overall: r}).Value }
		answers := shift(stored.Answers, was.Answers, is.Answers)
		if answers <= 0 {
			return quiz.Rating{}
		}
		return quiz.Rating{Value: shift(value(stored), value(was), value(is)), Answers: answers, Steps: max(0, shift(stored.Steps, was.Steps, is.Steps))}
	}

	p := stored
	p.Overall, p.Marques = rating(stored.Overall, was.Overall, is.Overall), nil
	for _, marques := range []map[string]quiz.Rating{stored.Marques, is.Marques} {
		for marque := range marques {
			if r := rating(stored.Marques[marque], was.Marques[marque], is.Marques[marque]); r.Answers > 0 {
				if p.Marques == nil {
					p.Marques = map[string]quiz.Rating{}
				}
				p.Marques[marque] = r
			}
		}
	}
	p.Rounds, p.MonthBase, p.Peak = shift(stored.Rounds, was.Rounds, is.Rounds), shift(stored.MonthBase, was.MonthBase, is.MonthBase), nil
	if is.Peak != nil {
		p.Peak = new(shift(rules.Peak(stored), rules.Peak(was), *is.Peak))
	}
	if !was.LastAnswerAt.Equal(is.LastAnswerAt) {
		p.LastAnswerAt = is.LastAnswerAt
	}
	return p
}

// shift gives exactly is when stored equals was.
func shift[N int | float64](stored, was, is N) N { return is + (stored - was) }
