package domain

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

const (
	nonJoiner, joiner     = '\u200c', '\u200d'
	textStyle, emojiStyle = '\ufe0e', '\ufe0f'
	keycap                = '\u20e3'
	brailleBlank          = '\u2800'

	// No valid name has this many bytes, and normalizing a megabyte is slow.
	maxNameBytes = 1024
)

// unseen holds the characters that show nothing. One that Unicode has yet to
// assign is not among them, since phones learn new emoji before Go does.
var unseen = []*unicode.RangeTable{
	unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp,
	unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point,
}

// cleanName returns a name as it was typed, but for its spaces and the width of
// its characters, and refuses one with anything in it that cannot be seen.
func cleanName(field, typed string, shortest, longest int) (string, error) {
	name := strings.TrimSpace(typed)
	if name != "" && len(name) <= maxNameBytes {
		if strings.ContainsRune(name, utf8.RuneError) {
			return "", Invalid(field, "the %s %q was damaged on its way here; send text as UTF-8", field, name)
		}
		name = norm.NFC.String(width.Fold.String(name))
		if r, found := firstInvisible([]rune(name)); found {
			return "", Invalid(field, "a %s cannot hold control or invisible characters, and %q has %U", field, name, r)
		}
		name = singleSpaced(name)
	}
	if n := utf8.RuneCountInString(name); n < shortest || n > longest {
		return "", Invalid(field, "a %s has %d to %d characters, and this one has %d", field, shortest, longest, n)
	}
	return name, nil
}

func firstInvisible(name []rune) (rune, bool) {
	for i, r := range name {
		before, after := ' ', ' '
		if i > 0 {
			before = name[i-1]
		}
		if i+1 < len(name) {
			after = name[i+1]
		}
		if !shows(before, r, after) {
			return r, true
		}
	}
	return 0, false
}

// shows reports whether r makes a visible difference between its neighbors.
func shows(before, r, after rune) bool {
	switch r {
	case textStyle, emojiStyle:
		return before > unicode.MaxASCII && unicode.In(before, unicode.S, unicode.P) || after == keycap && !unicode.IsSpace(before)
	case nonJoiner, joiner: // Persian, the Indic scripts and emoji are spelled with them.
		return before > unicode.MaxASCII && unicode.In(before, unicode.Arabic, unicode.M, unicode.S) && !unicode.IsSpace(after)
	case brailleBlank:
		return false
	}
	// A combining mark, such as an accent, needs a character before it.
	return !unicode.In(r, unseen...) && (!unicode.IsMark(r) || !unicode.IsSpace(before))
}

// FoldName returns the form under which two pseudonyms, or two clubs, are the
// same. It drops what only changes a name's style, so that two names
// cannot differ in style alone.
func FoldName(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r == nonJoiner || r == joiner || r == textStyle || r == emojiStyle {
			return -1
		}
		return r
	}, name)
	return singleSpaced(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(plain))))
}

func singleSpaced(text string) string { return strings.Join(strings.Fields(text), " ") }
