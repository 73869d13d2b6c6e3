package domain

import (
	"cmp"
	"strings"
)

// Track is a place where creatures have been timed. A studio never registers one, and only names it in races.
type Track struct {
	// ID is the [TrackKey] of each of its spellings, and Name is the first of those.
	ID, Name string
}

// TrackKey returns the form under which two spellings are one track: they may
// differ in case, width and spacing. A key is its own key.
func TrackKey(spelling string) string {
	// Folding turns each Cherokee letter into its other case, so lowering has to come before it.
	key := FoldName(strings.ToLower(spelling))
	// Folding can lengthen a text, and a key must still be valid as an id.
	if runes := []rune(key); len(runes) > MaxIDLength {
		key = strings.TrimSpace(string(runes[:MaxIDLength]))
	}
	return cmp.Or(key, spelling)
}

// TrackID returns the id of the track that a caller has named.
func TrackID(field, spelling string) (string, error) {
	if err := CheckText(field, spelling, MaxIDLength); err != nil {
		return "", err
	}
	return TrackKey(spelling), nil
}
