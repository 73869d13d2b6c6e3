package domain

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/secure/precis"
	"golang.org/x/text/unicode/norm"
)

const (
	minPseudonym, maxPseudonym = 3, 32
	minClub, maxClub           = 1, 64

	// brailleBlank is the one invisible character that RFC 8266 allows.
	brailleBlank = '\u2800'
)

// ProfileChange is an edit of a profile. A nil field stays as it is, and an
// empty country or club clears it.
type ProfileChange struct {
	Pseudonym, Country, Club *string
}

// Apply returns p with the change made.
func (c ProfileChange) Apply(p Player) (Player, error) {
	var errs [3]error
	if c.Pseudonym != nil {
		p.Pseudonym, errs[0] = CleanPseudonym(*c.Pseudonym)
	}
	if c.Country != nil {
		p.Country, errs[1] = CleanCountry(*c.Country)
	}
	if c.Club != nil {
		p.Club, errs[2] = CleanClub(*c.Club)
	}
	return p, cmp.Or(errs[:]...)
}

// NewPseudonym returns a first pseudonym, which may be taken already.
func NewPseudonym() string {
	return fmt.Sprintf("Driver-%06x", rand.IntN(1<<24))
}

// CleanPseudonym returns a chosen pseudonym as it is stored and shown.
func CleanPseudonym(typed string) (string, error) {
	return cleanName("pseudonym", typed, minPseudonym, maxPseudonym)
}

// CleanClub returns a club's name as it is stored and shown. Blank is no club.
func CleanClub(typed string) (string, error) {
	if strings.TrimSpace(typed) == "" {
		return "", nil
	}
	return cleanName("club", typed, minClub, maxClub)
}

// cleanName applies RFC 8266, the standard for nicknames: spaces are trimmed
// and collapsed, look-alike forms are unified, and what is invisible is refused.
func cleanName(field, typed string, shortest, longest int) (string, error) {
	name := strings.TrimSpace(typed)
	// No valid name is this long, and normalizing a megabyte is slow.
	if name != "" && len(name) <= 1024 {
		clean, err := precis.Nickname.String(name)
		if err != nil || !utf8.ValidString(name) || strings.ContainsRune(clean, brailleBlank) || !strings.ContainsFunc(clean, standsAlone) {
			return "", Invalid(field, "a %s cannot hold control or invisible characters, and %+q does", field, name)
		}
		name = clean
	}
	if n := utf8.RuneCountInString(name); n < shortest || n > longest {
		return "", Invalid(field, "a %s has %d to %d characters, and this one has %d", field, shortest, longest, n)
	}
	return name, nil
}

func standsAlone(r rune) bool { return !unicode.IsMark(r) && !unicode.IsSpace(r) }

// FoldName returns the form under which two pseudonyms, or two clubs, are the same.
func FoldName(name string) string {
	folded := norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name)))
	return strings.Join(strings.Fields(folded), " ")
}

// CleanCountry returns a country's ISO 3166-1 alpha-2 code. Blank is no country.
func CleanCountry(typed string) (string, error) {
	code := strings.TrimSpace(norm.NFKC.String(typed))
	if code == "" {
		return "", nil
	}
	region, err := language.ParseRegion(code)
	region = region.Canonicalize()
	// Reserved codes, such as that of the Canary Islands, have no number.
	if err != nil || len(code) != 2 || !region.IsCountry() || region.M49() == 0 {
		return "", Invalid("country", "%.32q is not a country's two-letter ISO 3166-1 code, such as FR or JP", typed)
	}
	return region.String(), nil
}
