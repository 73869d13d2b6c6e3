package quiz

import (
	"maps"
	"slices"
	"time"
)

// Change is what a round did to one of a player's ratings.
type Change struct {
	// Marque is empty for the overall rating.
	Marque                string
	Before, After         float64
	TierBefore, TierAfter Tier
	At                    time.Time
}

// Public reports whether the change may be shown to others for a time. The one
// that ends the provisional state may not: it starts from a provisional rating.
func (c Change) Public() bool { return c.TierBefore != NoTier }

// Rate applies a closed round to a player's progress. It returns the new
// progress and its changes: none if no answer counted, and otherwise the
// overall rating's first and then each marque's.
//
// The difficulties must include those of [Round.Counted]. They are updated in
// place if the player is trusted, which a guest or an excluded player is not.
func (r Rules) Rate(before Progress, round *Round, difficulties map[string]Difficulty, trusted bool) (Progress, []Change) {
	p := before
	p.Marques = maps.Clone(before.Marques)
	if !r.Advance(&p, round, difficulties, trusted) {
		return p, nil
	}
	return p, r.Differences(before, p)
}

// Advance is [Rules.Rate] in place, and reports only whether an answer counted.
// So it does not go through all the player's marques for each round.
func (r Rules) Advance(p *Progress, round *Round, difficulties map[string]Difficulty, trusted bool) bool {
	before, at := *p, round.ClosedAt.UTC()
	if at.Before(p.LastAnswerAt) {
		at = p.LastAnswerAt
	}
	if len(round.Answers) > 0 {
		p.Days = r.withDay(*p, at)
	}
	if round.Flagged {
		p.FlagsWaiting++
	}
	if len(round.Counted()) == 0 {
		return false
	}

	p.Overall = r.Overall(*p)
	if p.Marques == nil {
		p.Marques = map[string]Rating{}
	}
	if r.Absent(*p, at) {
		r.comeBack(p)
	}
	for _, a := range round.Answers {
		if a.NotCounted == Counts {
			r.count(p, a, difficulties, trusted)
		}
	}
	r.tally(p, before, at)
	return true
}

func (r Rules) withDay(p Progress, at time.Time) []time.Time {
	played := r.DaysPlayed(p, at)
	if i, found := slices.BinarySearchFunc(played, DayOf(at), time.Time.Compare); !found {
		played = slices.Insert(played, i, DayOf(at))
	}
	return played[max(0, len(played)-r.PublicDays):]
}

// comeBack lets each answer move the ratings further again, for a player who returns from a
// long absence.
func (r Rules) comeBack(p *Progress) {
	p.Overall.Steps = min(p.Overall.Steps, r.ComebackAnswers)
	for marque, rating := range p.Marques {
		rating.Steps = min(rating.Steps, r.ComebackAnswers)
		p.Marques[marque] = rating
	}
}

// count applies one answer. The question's difficulty moves last, by the same difference
// between result and expectation that moved the overall rating.
func (r Rules) count(p *Progress, a Answer, difficulties map[string]Difficulty, trusted bool) {
	d, overall := difficulties[a.Question], p.Overall
	surprise := r.surprise(overall, a, d)
	p.Overall = r.step(overall, surprise)
	if a.Marque != "" {
		rating := r.started(p.Marques[a.Marque])
		p.Marques[a.Marque] = r.step(rating, r.surprise(rating, a, d))
	}
	if trusted {
		difficulties[a.Question] = r.Difficulty.learn(d, overall.Answers, surprise)
	}
}

// tally updates the figures that change once for each round, and not with each answer.
func (r Rules) tally(p *Progress, before Progress, at time.Time) {
	p.Rounds++
	p.LastAnswerAt = at
	switch {
	case r.Provisional(before.Overall):
		p.MonthBase = p.Overall.Value
	case !MonthOf(before.LastAnswerAt).Equal(MonthOf(at)):
		p.MonthBase = max(before.Overall.Value, r.Peak(before)-r.GainMargin)
	}
	if !r.Provisional(p.Overall) {
		p.Peak = new(max(r.Peak(*p), p.Overall.Value))
	}
}

// Differences returns the change of the overall rating from one progress to
// another, and then those of the marques whose ratings differ, in order of id.
func (r Rules) Differences(before, after Progress) []Change {
	change := func(marque string, from, to Rating) Change {
		return Change{
			Marque: marque, Before: r.started(from).Value, After: r.started(to).Value,
			TierBefore: r.Tier(from), TierAfter: r.Tier(to), At: after.LastAnswerAt,
		}
	}
	changes := []Change{change("", before.Overall, after.Overall)}
	marques := slices.AppendSeq(slices.Collect(maps.Keys(before.Marques)), maps.Keys(after.Marques))
	slices.Sort(marques)
	for _, marque := range slices.Compact(marques) {
		if from, to := before.Marques[marque], after.Marques[marque]; from.Answers != to.Answers || from.Value != to.Value {
			changes = append(changes, change(marque, from, to))
		}
	}
	return changes
}
