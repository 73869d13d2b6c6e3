package play

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

// MaxChallengeResults is how many results a challenge lists besides the challenger's.
const MaxChallengeResults = 100

// Challenge is a closed round that others may play once.
type Challenge struct {
	// Code is random. Unlike the round's id, it gives nobody the questions without spending their attempt.
	Code   string
	Round  string
	Length int
	// Day is set if the round is a daily.
	Day *time.Time
	// Results holds the challenger's, and then the others as they finished.
	Results []ChallengeResult
}

// ChallengeResult is a finished attempt at a challenge.
type ChallengeResult struct {
	Player domain.PlayerID
	// Number is its place in [Challenge.Results], from 1.
	Number int
	// Pseudonym is empty unless the player is public.
	Pseudonym string
	// Marks has one for each of the challenge's questions. One that was not reached, or was withdrawn, is wrong.
	Marks quiz.Marks
}

// Attempt names a player's attempt at a challenge.
type Attempt struct {
	Player    domain.PlayerID
	Challenge string
}

// NewChallengeCode returns a random [Challenge.Code].
func NewChallengeCode() string { return strings.ToLower(rand.Text()) }

// ChallengeQuestions returns those of a challenge on a round.
func ChallengeQuestions(r *domain.Rules, round Round, now time.Time) ([]string, error) {
	shown, err := Rerun(r, "round", round, now)
	switch {
	case err != nil:
		return nil, err
	case len(shown) == 0:
		return nil, domain.Errorf(domain.CodeConflict, "round", "that round showed no question, so there is no score to beat")
	case round.Struck():
		return nil, domain.Errorf(domain.CodeConflict, "round", "a moderator has taken that round back, so there is no score to beat")
	case round.Day != nil: // Everyone gets the whole daily, however early the challenger left it.
		return append(shown, round.Unshown...), nil
	}
	return shown, nil
}

// Standings returns the challenger's result, and then the others with the best first. Of equal
// scores the earlier comes first.
func (c Challenge) Standings() []ChallengeResult {
	results := slices.Clone(c.Results)
	slices.SortStableFunc(results[min(1, len(results)):], func(a, b ChallengeResult) int { return cmp.Compare(b.Marks.Score(), a.Marks.Score()) })
	return results
}

// NoSuchChallenge returns the error for a code that names no challenge.
func NoSuchChallenge(field, code string) error {
	return domain.Errorf(domain.CodeNotFound, field, "no challenge has the code %.*q; one ends when its challenger is deleted, or their round is taken back", domain.MaxIDLength, code)
}
