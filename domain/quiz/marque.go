package quiz

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Marque is a make of car, with a rating and a board of its own.
type Marque struct {
	ID   string
	Name string
	// VerifiedQuestions leaves out the retired ones.
	VerifiedQuestions int
}

// MarqueOpen reports whether a marque has enough questions for its board to be shown.
func (r Rules) MarqueOpen(m Marque) bool { return m.VerifiedQuestions >= r.MarqueQuestions }

// WhileOpen returns a showing as a player may see it before answering: without
// its marque if any option names that, since it could be the answer.
func (s Showing) WhileOpen() Showing {
	for _, option := range s.Options {
		if strings.Contains("-"+MarqueID(option)+"-", "-"+s.Marque+"-") {
			s.Marque = ""
		}
	}
	return s
}

// MarqueID returns the id of the marque with a name: "Alfa Romeo" is alfa-romeo, and "CITROËN"
// citroen. Given an id, it returns that id. The result is empty for a name without a letter or
// a digit.
func MarqueID(name string) string {
	folded := strings.ToLower(cases.Fold().String(norm.NFKD.String(name))) // Fold alone swaps the two cases of Cherokee letters
	plain := norm.NFC.String(strings.Map(dropAccent, folded))
	return strings.Join(strings.FieldsFunc(plain, separatesWords), "-")
}

// dropAccent removes accents. It keeps the marks of scripts such as kana and Devanagari, where
// a mark turns a letter into a different one.
func dropAccent(c rune) rune {
	if c >= '\u0300' && c <= '\u036f' {
		return -1
	}
	return c
}

func separatesWords(c rune) bool { return !unicode.In(c, unicode.Letter, unicode.Number, unicode.Mark) }
