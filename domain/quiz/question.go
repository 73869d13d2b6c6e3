package quiz

import "math/rand/v2"

// Question is one question of the bank.
type Question struct {
	ID      string
	Prompt  string
	Options []string
	// CorrectOption is an index into Options.
	CorrectOption int
	// Fact is what the question tests. Questions that share it are twins.
	Fact string
	// Marque is a marque's id. Like Chapter, it may be empty.
	Marque     string
	Chapter    string
	Verified   bool
	Retired    bool
	Estimate   Estimate
	Difficulty Difficulty
	// VoidedBy numbers the correction that voided the question, until its wording or its key is edited.
	VoidedBy int64
}

// AskedIn reports whether a round of some mode may ask the question.
func (q Question) AskedIn(mode Mode) bool { return !q.Retired && (q.Verified || !mode.Rated()) }

// Candidate is a question that a round could ask.
type Candidate struct {
	Question string
	Fact     string
}

// Draw adds candidates to those drawn already, until there are n or they run
// out. It never takes two twins, and a fact with many twins is no likelier
// than one with none.
func Draw(drawn, candidates []Candidate, n int, chance *rand.Rand) []Candidate {
	var facts []string
	twins := make(map[string][]Candidate, len(candidates))
	taken := make(map[string]bool, len(drawn))
	for _, c := range drawn {
		taken[c.Fact] = true
	}
	for _, c := range candidates {
		if taken[c.Fact] {
			continue
		}
		if twins[c.Fact] == nil {
			facts = append(facts, c.Fact)
		}
		twins[c.Fact] = append(twins[c.Fact], c)
	}
	for _, i := range chance.Perm(len(facts)) {
		if len(drawn) >= n {
			break
		}
		choices := twins[facts[i]]
		drawn = append(drawn, choices[chance.IntN(len(choices))])
	}
	return drawn
}
