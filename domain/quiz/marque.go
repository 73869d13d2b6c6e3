package quiz

import (
	"slices"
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

// MarqueTells reports whether a question's marque is a clue to its answer, because some of its
// options name that marque and others do not: in full, by its first word, or in another form.
func MarqueTells(marque string, options []string) bool {
	if marque == "" {
		return false
	}
	first, _, _ := strings.Cut(marque, "-")
	names, ids := []string{marque, first}, make([]string, len(options))
	for i, option := range options {
		names, ids[i] = append(names, formsOf(marque, option)...), MarqueID(option)
	}
	return slices.ContainsFunc(slices.Compact(names), func(name string) bool { return onlySomeName(name, ids) })
}

// stemLength is how many letters a name shares with a clipped form of it, as Cadillac does with Caddy.
const stemLength = 3

// formsOf returns the ids of what may be another form of a marque in a text, whichever of the two is the shorter.
func formsOf(marque, text string) (forms []string) {
	var initials []rune
	letters := []rune(marque)
	for word := range strings.FieldsFuncSeq(text, separatesWords) {
		if unicode.IsLower([]rune(word)[0]) {
			continue
		}
		id := []rune(MarqueID(word))
		initials = append(initials, id[:min(1, len(id))]...)
		sameStem := min(len(id), len(letters)) >= stemLength && slices.Equal(id[:stemLength], letters[:stemLength])
		if sameStem || word == strings.ToUpper(word) && abbreviates(id, letters) || len(letters) < stemLength && abbreviates(letters, id) {
			forms = append(forms, string(id))
		}
	}
	if len(initials) > 1 && string(initials) == marque {
		forms = append(forms, MarqueID(text))
	}
	return forms
}

// abbreviates reports whether short is a name's first letter and some more of them in order, as VW is of Volkswagen.
func abbreviates(short, name []rune) bool {
	if len(short) < 2 || len(name) == 0 || short[0] != name[0] {
		return false
	}
	for _, c := range name {
		if len(short) > 0 && c == short[0] {
			short = short[1:]
		}
	}
	return len(short) == 0
}

// onlySomeName takes the options as [MarqueID] spells them.
func onlySomeName(marque string, options []string) bool {
	edge := "-" // of a word
	if strings.ContainsFunc(marque, func(c rune) bool { return shareOfWord(c) > 0 }) {
		edge = ""
	}
	whole, naming := edge+marque+edge, 0
	for _, option := range options {
		// An option may be a model of the marque, or its short name.
		if id := edge + option + edge; strings.Contains(id, whole) || id != "" && strings.Contains(whole, id) {
			naming++
		}
	}
	return naming > 0 && naming < len(options)
}

// WhileOpen returns a showing as a player may see it before answering.
func (s Showing) WhileOpen() Showing {
	open := Showing{Prompt: s.Prompt, Options: s.Options}
	if !MarqueTells(s.Marque, s.Options) {
		open.Marque = s.Marque
	}
	return open
}

// MarqueID returns the id of the marque with a name: "Alfa Romeo" is alfa-romeo, and "CITROËN"
// citroen. Given an id, it returns that id. The result is empty for a name without a letter or
// a digit.
func MarqueID(name string) string {
	plain := strings.ToLower(name)
	// ASCII needs no more, and a draw may wait for a whole bank's options.
	if strings.ContainsFunc(name, func(c rune) bool { return c > unicode.MaxASCII }) {
		folded := strings.ToLower(cases.Fold().String(norm.NFKD.String(name))) // Fold alone swaps the two cases of Cherokee letters
		plain = norm.NFC.String(strings.Map(dropAccent, folded))
	}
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

func separatesWords(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsNumber(c) && !unicode.IsMark(c)
}
