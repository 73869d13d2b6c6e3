package quiz

import (
	"slices"
	"strings"
	"time"
	"unicode"
)

// ReadingTime returns the least time in which a person could read a prompt and react.
func (r FairPlayRules) ReadingTime(prompt string) time.Duration {
	return r.ReactionTime + time.Duration(countWords(prompt))*r.TimePerWord
}

func countWords(text string) (words int) {
	for run := range strings.FieldsSeq(text) {
		unspaced := 0.0
		for _, c := range run {
			unspaced += shareOfWord(c)
		}
		words += max(1, int(unspaced))
	}
	return words
}

// shareOfWord returns how much of a word a character is in a script that is
// written without spaces, and 0 in any other.
func shareOfWord(c rune) float64 {
	switch {
	case c <= unicode.MaxLatin1: // Most text is spared the tables below.
	case unicode.In(c, unicode.Han, unicode.Hiragana, unicode.Katakana):
		return 0.5
	case unicode.In(c, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
		return 0.25
	}
	return 0
}

// add appends an answer to a round. One that came too fast never counts.
func (r FairPlayRules) add(round *Round, a Answer) {
	if (a.NotCounted == Counts || a.VoidedBy != 0) && a.Elapsed != nil && *a.Elapsed < r.ReadingTime(a.Prompt) {
		a.NotCounted, a.VoidedBy, a.AlsoVoided = TooFast, 0, nil
	}
	round.Answers = append(round.Answers, a)
}

// endShowing takes the question on show off it with an answer, which reveals the right option.
func (r FairPlayRules) endShowing(round *Round, a Answer, now time.Time) {
	if readBy := round.ActiveAt.Add(r.ReadingTime(a.Prompt)); now.Before(readBy) {
		round.ReadBy = readBy
	}
	r.add(round, a)
	round.Open = nil
}

// Judge flags a round that has just closed if too many of its answers came too fast. It spares one
// whose other answers are a loss, or a player could shed a bad round by rushing its end.
// The difficulties must include those of [Round.Counted].
func (r Rules) Judge(p Progress, round *Round, difficulties map[string]Difficulty) {
	fast := 0
	for _, a := range round.Answers {
		if a.NotCounted == TooFast {
			fast++
		}
	}
	if fast >= r.FairPlay.FastAnswersToFlag {
		_, changes := r.Rate(p, round, difficulties, false)
		round.Flagged = round.Flagged || !isLoss(changes)
	}
	for i, a := range round.Answers {
		if round.Flagged && a.NotCounted == Counts {
			round.Answers[i].NotCounted = RoundFlagged
		}
	}
}

// isLoss reports whether a round's changes lower the overall rating, or that of its only
// marque. Among several marques, one wrong answer is enough to lower some.
func isLoss(changes []Change) bool {
	if len(changes) > 2 {
		changes = changes[:1]
	}
	return slices.ContainsFunc(changes, func(c Change) bool { return c.After < c.Before })
}
