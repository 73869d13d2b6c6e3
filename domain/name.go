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
	longVowel             = 'ー'

	// No valid name has this many bytes, and normalizing a megabyte is slow.
	maxNameBytes = 1024
)

// unseen holds the characters that show nothing. One that Unicode has yet to
// assign is not among them, since phones learn new emoji before Go does.
var unseen = []*unicode.RangeTable{
	unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp,
	unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point,
}

// taggedFlags turns the flags of England, Scotland and Wales into the black flag
// that they start with. The rest of each is tag characters, which draw nothing elsewhere.
var taggedFlags = strings.NewReplacer(
	"🏴\U000E0067\U000E0062\U000E0065\U000E006E\U000E0067\U000E007F", "🏴",
	"🏴\U000E0067\U000E0062\U000E0073\U000E0063\U000E0074\U000E007F", "🏴",
	"🏴\U000E0067\U000E0062\U000E0077\U000E006C\U000E0073\U000E007F", "🏴",
)

// cleanName returns a name as it was typed, but for its spaces and the width of
// its characters, and refuses one with a control or format character that does nothing.
// It must accept every stored name. What only a new name must meet is in [NameFilter].
func cleanName(field, typed string, shortest, longest int) (string, error) {
	name := strings.TrimSpace(typed)
	if name != "" && len(name) <= maxNameBytes {
		if strings.ContainsRune(name, utf8.RuneError) {
			return "", Invalid(field, "the %s %q was damaged on its way here; send text as UTF-8", field, name)
		}
		name = norm.NFC.String(width.Fold.String(name))
		if r, found := firstInvisible([]rune(taggedFlags.Replace(name))); found {
			return "", invisible(field, name, r)
		}
		name = singleSpaced(name)
	}
	if n := utf8.RuneCountInString(name); n < shortest && !twoSyllables(name) || n > longest {
		return "", Invalid(field, "a %s has %d to %d characters, and this one has %d", field, shortest, longest, n)
	}
	return name, nil
}

// twoSyllables reports whether a name is two Chinese, Japanese or Korean
// characters, which is a whole name in those languages.
func twoSyllables(name string) bool {
	return utf8.RuneCountInString(name) == 2 && !strings.ContainsFunc(name, func(r rune) bool {
		return r != longVowel && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul)
	})
}

func invisible(field, name string, r rune) error {
	return Invalid(field, "a %s cannot hold control or invisible characters, and %q has %U", field, name, r)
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
		return before > unicode.MaxASCII && unicode.In(before, unicode.Arabic, unicode.M, unicode.S) && !unicode.IsSpace(after) || isVirama(before)
	case brailleBlank:
		return false
	}
	// A combining mark, such as an accent, needs a character before it.
	return !unicode.In(r, unseen...) && (!unicode.IsMark(r) || !unicode.IsSpace(before))
}

// isVirama reports whether r silences the vowel of an Indic consonant. A joiner
// after it changes the consonant's shape, even at the end of a word.
func isVirama(r rune) bool {
	const viramaClass = 9
	return norm.NFC.PropertiesString(string(r)).CCC() == viramaClass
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

// plainLetters spells out the letters whose stroke or ligature Unicode does not treat as an accent.
var plainLetters = strings.NewReplacer("ø", "o", "ł", "l", "đ", "d", "ð", "d", "ħ", "h", "ı", "i", "æ", "ae", "œ", "oe", "’", "'")

// FoldSearch returns the form in which a search compares texts: without case,
// width, style or accents.
func FoldSearch(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return singleSpaced(strings.ToLower(text)) // A search of the bank folds every question.
	}
	bare := strings.Map(func(r rune) rune {
		// Most scripts' own marks are vowels, and stay. Those that scripts share are accents.
		if unicode.IsMark(r) && unicode.In(r, unicode.Inherited, unicode.Hebrew) {
			return -1
		}
		return r
	}, norm.NFD.String(FoldName(text)))
	return singleSpaced(plainLetters.Replace(norm.NFC.String(bare)))
}

// CheckSearch refuses what cannot be the text of a search.
func CheckSearch(text string) error { return CheckText("search", text, MaxIDLength) }
