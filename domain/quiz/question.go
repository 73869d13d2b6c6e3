package quiz

import (
	"slices"
	"strings"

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
// has said, or else what the edit proves. A likeness proves nothing: Lotsu for Lotus is a slip, and Gambia for Zambia is not.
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
	}
	return ""
}

// readAlike reports whether two texts look the same on a page. Case, accents and signs all tell, as in mW and MW.
func readAlike(a, b string) bool {
	return slices.Equal(strings.Fields(norm.NFC.String(a)), strings.Fields(norm.NFC.String(b)))
}
