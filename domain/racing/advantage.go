package racing

import "math"

// Duelist is a player who rode a creature with a genome. Only such entries can measure the
// mount advantage.
type Duelist struct {
	// Settled and Rating are from before the race.
	Settled bool
	Rating  float64
	// Card is the mean of the creature's card stats.
	Card   float64
	Result Result
}

// Tally counts duels between evenly matched pilots on unequal creatures. A season's tally is
// the sum of its races' tallies, so it can be updated as each race arrives.
type Tally struct {
	Duels int
	// Wins counts the duels that went to the better creature.
	Wins int
}

// Tally counts the duels of one race that measure the mount advantage.
func (r Rules) Tally(field []Duelist) Tally {
	var t Tally
	for _, winner := range field {
		for _, loser := range field {
			if !winner.Result.Beats(loser.Result) || !r.MountAdvantage.measures(winner, loser) {
				continue
			}
			t.Duels++
			if winner.Card > loser.Card {
				t.Wins++
			}
		}
	}
	return t
}

func (r AdvantageRules) measures(a, b Duelist) bool {
	return a.Settled && b.Settled &&
		math.Abs(a.Rating-b.Rating) <= r.MaxRatingGap &&
		math.Abs(a.Card-b.Card) >= r.MinCardGap
}

// Advantage is how often the better creature wins between equal pilots. The figure is a lower
// bound, because a pilot who usually rides a good creature already has part of its advantage
// in their rating.
type Advantage struct {
	WinRate float64
	// Low and High are the ends of the 95% Wilson interval of WinRate.
	Low, High float64
	// OnTarget says whether WinRate lies in the target band.
	OnTarget bool
}

// Advantage returns what a tally shows, and false if it holds no duel.
func (r Rules) Advantage(t Tally) (Advantage, bool) {
	if t.Duels == 0 {
		return Advantage{}, false
	}
	const z = 1.959963984540054 // 95% of a normal distribution lies within z deviations.

	n := float64(t.Duels)
	rate := float64(t.Wins) / n
	center := (n*rate + z*z/2) / (n + z*z)
	margin := z * math.Sqrt(n*rate*(1-rate)+z*z/4) / (n + z*z)
	return Advantage{
		WinRate: rate,
		// At a rate of 0 or 1, rounding could otherwise leave the rate outside its own interval.
		Low:      max(0, min(rate, center-margin)),
		High:     min(1, max(rate, center+margin)),
		OnTarget: rate >= r.MountAdvantage.TargetLow && rate <= r.MountAdvantage.TargetHigh,
	}, true
}
