package ring

import "math"

// Skills here are in logits: a pilot who is better by d wins a duel with the
// chance 1/(1+e^-d), as in Glicko-2. The surprise of some results is minus the
// natural logarithm of their chance, so each unit makes them e times less likely.

const (
	// maxSweeps bounds the search for the best skills, which ends sooner when none moves by tolerance.
	maxSweeps = 200
	tolerance = 0.005
)

// A belief is a normal distribution of one pilot's skill.
type belief struct{ mean, variance float64 }

// A match is the results of one pilot against another. Each is an index into a list of skills.
type match struct {
	a, b int
	tally
}

func winChance(gap float64) float64 { return 1 / (1 + math.Exp(-gap)) }

// surprise returns that of winning and losing so much, for one who wins each duel with a given chance.
func surprise(won, lost, chance float64) (s float64) {
	if won > 0 {
		s -= won * math.Log(chance)
	}
	if lost > 0 {
		s -= lost * math.Log(1-chance)
	}
	return s
}

// leastSurprise is [surprise] at the chance that suits the results best.
func leastSurprise(won, lost float64) float64 { return surprise(won, lost, won/(won+lost)) }

// A climb gathers one step of Newton's method toward a pilot's likeliest skill.
type climb struct{ slope, information float64 }

func (b belief) climbFrom(skill float64) climb {
	return climb{slope: (b.mean - skill) / b.variance, information: 1 / b.variance}
}

func (c *climb) add(won, lost, gap float64) {
	p := winChance(gap)
	c.slope += won - (won+lost)*p
	c.information += (won + lost) * p * (1 - p)
}

// step is limited, since a full one can overshoot where results are one-sided.
func (c climb) step() float64 { return max(-1, min(1, c.slope/c.information)) }

// A showing is the results of a pilot against a rival of known skill.
type showing struct{ won, lost, rival float64 }

// after returns what to believe after some showings.
func (b belief) after(showings []showing) belief {
	now := b
	for range maxSweeps {
		c := b.climbFrom(now.mean)
		for _, s := range showings {
			c.add(s.won, s.lost, now.mean-s.rival)
		}
		now = belief{mean: now.mean + c.step(), variance: 1 / c.information}
		if math.Abs(c.step()) < tolerance {
			break
		}
	}
	return now
}

// explain finds the skills that are likeliest, given some matches and the beliefs
// held before them. It returns the surprise of the matches at those skills, and
// that of the skills themselves.
func explain(beliefs []belief, matches []match) (ofMatches, ofSkills float64) {
	skills, played := make([]float64, len(beliefs)), make([][]match, len(beliefs))
	for i, b := range beliefs {
		skills[i] = b.mean
	}
	for _, m := range matches {
		played[m.a], played[m.b] = append(played[m.a], m), append(played[m.b], m.reversed())
	}
	for sweep, moved := 0, true; moved && sweep < maxSweeps; sweep++ {
		moved = false
		for i, b := range beliefs {
			c := b.climbFrom(skills[i])
			for _, m := range played[i] {
				c.add(m.won, m.lost, skills[i]-skills[m.b])
			}
			skills[i] += c.step()
			moved = moved || math.Abs(c.step()) >= tolerance
		}
		// Moving all skills together changes no match, so the steps above would take long to do it.
		var together climb
		for i, b := range beliefs {
			c := b.climbFrom(skills[i])
			together = climb{slope: together.slope + c.slope, information: together.information + c.information}
		}
		for i := range skills {
			skills[i] += together.step()
		}
	}

	for _, m := range matches {
		ofMatches += surprise(m.won, m.lost, winChance(skills[m.a]-skills[m.b]))
	}
	for i, b := range beliefs {
		ofSkills += (skills[i] - b.mean) * (skills[i] - b.mean) / (2 * b.variance)
	}
	return ofMatches, ofSkills
}

// reversed returns the match as its second pilot sees it.
func (m match) reversed() match {
	m.a, m.b, m.won, m.lost = m.b, m.a, m.lost, m.won
	return m
}

// honestSurprise returns the least surprise of some matches if they were honestly run.
func honestSurprise(beliefs []belief, matches []match) float64 {
	ofMatches, ofSkills := explain(beliefs, matches)
	return ofMatches + ofSkills
}
