package quiz

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Content is what an editor says of a question. Its JSON form is stored.
type Content struct {
	Prompt  string   `json:"prompt"`
	Options []string `json:"options"`
	// CorrectOption is an index into Options.
	CorrectOption int    `json:"correctOption"`
	Explanation   string `json:"explanation"`
	// Fact is what the question tests. Questions that share it are twins.
	Fact string `json:"fact"`
	// Marque is a marque's id. Like Chapter and Explanation, it may be empty.
	Marque   string   `json:"marque"`
	Chapter  string   `json:"chapter"`
	Verified bool     `json:"verified"`
	Retired  bool     `json:"retired"`
	Estimate Estimate `json:"estimate"`
}

// Question is one question of the bank.
type Question struct {
	ID string
	Content
	// Imported is the content as it was last imported, or else as it was added, if it has been edited since.
	Imported   *Content
	Difficulty Difficulty
	// KeyVersion counts the edits that have voided the earlier answers.
	KeyVersion int
	// VoidedBy numbers the correction that voided the question, until its wording or its key is edited.
	VoidedBy int64
}

// InPlay reports whether a round may ask the question.
func (c Content) InPlay() bool { return c.Verified && !c.Retired }

// RightAnswer returns the text of the right option.
func (c Content) RightAnswer() string { return c.Options[c.CorrectOption] }

// EarlierAnswers is what an edit does to the answers that were given before it. It is empty while that is not known.
type EarlierAnswers string

// The answers stand, or their key was wrong.
const (
	KeepAnswers EarlierAnswers = "KEEP"
	VoidAnswers EarlierAnswers = "VOID"
)

// EarlierAnswers returns what an edit does to the answers given to a question as it was. That is what its editor
// has said, or else what the edit proves. Of likenesses, only a slip counts: Lotsu for Lotus is one, and Gambia for Zambia is not.
func (c Content) EarlierAnswers(was Content, said EarlierAnswers) EarlierAnswers {
	old, key := was.RightAnswer(), c.RightAnswer()
	switch {
	case c.Prompt == was.Prompt && key == old && slices.Equal(c.Options, was.Options):
		return KeepAnswers // An edit that is sent again voids no more.
	case said != "":
		return said
	case readAlike(key, old):
		return KeepAnswers
	case readAlike(c.Prompt, was.Prompt) && (slices.Contains(c.Options, old) || slices.Contains(was.Options, key)):
		return VoidAnswers // To the same question, what was right is wrong, or what was wrong is right.
	case slices.EqualFunc(strings.Fields(key), strings.Fields(old), slipApart) && !slices.Contains(c.Options, old):
		return KeepAnswers
	}
	return ""
}

// slipApart reports whether two words differ only in case and accents, or inside in a letter that is left out or two that have
// changed places. Any other change often makes another word, as does one at either end, or in a code, a number or a short word.
func slipApart(a, b string) bool {
	const shortWord = 3
	x, y := []rune(MarqueID(a)), []rune(MarqueID(b))
	if len(x) > len(y) {
		x, y = y, x
	}
	sign := func(r rune) bool {
		return r != '-' && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Mn)
	}
	switch {
	case len(x) <= shortWord, strings.ContainsFunc(a+b, sign), a+b == strings.ToUpper(a+b):
		return a == b
	case slices.Equal(x, y):
		return true
	case len(x) == shortWord+1, x[0] != y[0], slices.Equal(x, y[:len(x)]):
		return false
	}
	for x[0] == y[0] {
		x, y = x[1:], y[1:]
	}
	return slices.Equal(x, y[1:]) || len(x) > 1 && x[0] == y[1] && x[1] == y[0] && slices.Equal(x[2:], y[2:])
}

// readAlike reports whether two texts look the same on a page. Case, accents and signs all tell, as in mW and MW.
func readAlike(a, b string) bool {
	return slices.Equal(strings.Fields(norm.NFC.String(a)), strings.Fields(norm.NFC.String(b)))
}
