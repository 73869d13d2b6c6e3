package domain

import (
	"cmp"
	"time"
)

// MaxNoteLength is the most characters in a moderator's note.
const MaxNoteLength = 1000

// Verdict is a moderator's finding on a flagged round.
type Verdict string

// The verdicts, by their names in the API. The round stays unrated under both.
const (
	Cleared Verdict = "CLEARED"
	Cheated Verdict = "CHEATED"
)

// Review is a flagged round, before a moderator or after.
type Review struct {
	// Number rises with each flag, over all players.
	Number    int64
	Round     Round
	FlaggedAt time.Time
	// EarlierFlags is how many of the player's rounds were flagged before this one.
	EarlierFlags int
	// Ruling is the zero value while the review waits.
	Ruling Ruling
	// ResolvedAt is nil while it waits, and where the first release took the verdict.
	ResolvedAt *time.Time
}

// VerdictPlace is a place in the list of resolved reviews. The zero value is before the first.
type VerdictPlace struct {
	At     time.Time
	Number int64
}

// Place returns where a resolved review is listed.
func (r Review) Place() VerdictPlace {
	return VerdictPlace{At: *cmp.Or(r.ResolvedAt, &r.FlaggedAt), Number: r.Number}
}

// Ruling is a verdict with the moderator's note, which may be empty.
type Ruling struct {
	Verdict Verdict
	Note    string
}

// Resolve applies a ruling to a review and its player. It reports false for a
// repeat, which changes nothing.
func (r *Review) Resolve(player *Player, ruling Ruling) (changed bool, err error) {
	if err := CheckText("note", ruling.Note, MaxNoteLength); err != nil {
		return false, err
	}
	switch {
	case r.Ruling == ruling:
		return false, nil
	case r.Ruling.Verdict != "":
		return false, Errorf(CodeConflict, "round",
			"this round was found %s already, and a review is resolved once; setExcluded bars a player or lifts the bar", r.Ruling.Verdict)
	}
	r.Ruling = ruling
	player.Quiz.FlagsWaiting--
	if ruling.Verdict == Cheated {
		player.Excluded, player.ExcludedUntil = true, time.Time{}
	}
	return true, nil
}

// NoSuchReview returns the error for a round's id that names no flagged round.
func NoSuchReview(field, round string) error {
	return Errorf(CodeNotFound, field, "no flagged round has the id %.*q; reviewQueue lists those that wait", MaxIDLength, round)
}
