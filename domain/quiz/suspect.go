package quiz

import (
	"math"
	"slices"
)

const (
	// majorityMargin is by how many standard errors an option must have more than half of
	// the choices. It keeps a few unlucky guesses from looking like agreement.
	majorityMargin = 2
	// leadOverKey is how many times as often as the key that option must be chosen. Some strong
	// players know the answer to a hard question, but a wrong key gets only stray guesses.
	leadOverKey = 4
)

// Strong reports whether a player's choices are evidence about a question's key.
func (r Rules) Strong(p Progress) bool { return r.Tier(p.Overall) >= Pro }

// agreeOnAnother returns the option that strong players choose most, given how many chose
// each, and reports whether they agree on it against the key.
func agreeOnAnother(choices []int64, key int) (option int, agreed bool) {
	var all int64
	for _, n := range choices {
		all += n
	}
	most := slices.Max(choices)
	others := all - most
	clearMajority := float64(most-others) > majorityMargin*math.Sqrt(float64(all))
	return slices.Index(choices, most), clearMajority && most >= leadOverKey*choices[key]
}
