package engine

import (
	"strconv"
	"strings"
	"time"
)

// A Family is one sort of subject, with the kinds of board that rank it.
type Family struct {
	// Pause is the time between batches when nothing is waiting. It gathers a burst
	// of writes into one batch and one notice.
	Pause time.Duration
	// BatchSize is about how many members a batch takes from the outbox.
	BatchSize int
	// ScanPage is how many subjects a rebuild reads at a time. A batch may have to wait for one such read.
	ScanPage int
	// Kinds holds the kinds of board by name. A board's key is the name, a colon,
	// and the number of its period, and may go on after another colon.
	Kinds map[string]Kind
	// Describe names a member in a check's report.
	Describe func(member string) string

	// Unpack returns the scores in a [Subject.Packed], by their boards' keys. It is nil if none are packed.
	Unpack func(row, packed string) map[string]float64
	// Part returns what follows a member in the name of its part that may stand on a board.
	// It returns nothing for a board that listings hold, and is nil if they hold all.
	Part func(board string) string
	// Tally may be nil.
	Tally *Tally
}

// A Kind is what the boards with one name have in common.
type Kind struct {
	// LowestFirst ranks a lower score ahead of a higher one.
	LowestFirst bool
	// Period returns the number of the period that a time lies in. A board of an
	// earlier one has ended, and is freed. It is nil for boards that never end.
	Period func(time.Time) int
}

// A Tally divides the members of some boards into groups, and counts each group.
type Tally struct {
	// Of returns where a subject is counted, given its Row and its Packed.
	// A group's name has no colon. It reports false for one who is not counted.
	Of func(row, packed string) (board, group string, counted bool)
	// Describe names a group's members in a check's report.
	Describe func(group string) string
}

// A Subject is all that the boards hold about one member of a family.
type Subject struct {
	// Member is any bytes. Equal scores are listed by falling member.
	Member string
	// Row is what every board shows beside the score.
	Row string
	// Standings is empty for a subject who is on no board.
	Standings []Standing
	// Packed holds some of those standings in a few bytes, which are stored with the row.
	// A subject whose boards are all packed takes one field in Redis and not two.
	Packed string
	// DueAt is when time alone next changes the subject, or zero. The end of a period does not count.
	DueAt time.Time

	// Partial is set if only some of the member's parts were asked for. Its row is then
	// kept even without standings, since other parts may have some.
	Partial bool
	// Covers names every board that the loaded parts could ever be on. The member is
	// taken off those that Standings leaves out.
	Covers []string
}

// A Standing is a score on one board.
type Standing struct {
	// Board is the board's key, which holds no NUL.
	Board string
	Score float64
	// Packed is set if [Subject.Packed] names the board.
	Packed bool
	// OfPart is set if the standing is that of a part, and so in no listing. See [Family.Part].
	OfPart bool
}

// signed turns a score into the one that Redis holds, and back. Redis is always read highest first.
func (k Kind) signed(score float64) float64 {
	if k.LowestFirst {
		return 0 - score // Unlike -score, this leaves zero without a sign.
	}
	return score
}

func kindName(board string) string {
	name, _, _ := strings.Cut(board, ":")
	return name
}

func (f *Family) kindOf(board string) Kind { return f.Kinds[kindName(board)] }

// ended reports whether a board's period is over at t.
func (f *Family) ended(board string, t time.Time) bool {
	name, rest, _ := strings.Cut(board, ":")
	number, _, _ := strings.Cut(rest, ":")
	period, err := strconv.Atoi(number)
	current := f.Kinds[name].Period
	return err == nil && current != nil && period < current(t)
}

// periodsAt returns a number that changes whenever a period ends. Periods only rise, so it is their sum.
func (f *Family) periodsAt(t time.Time) (sum int) {
	for _, kind := range f.Kinds {
		if kind.Period != nil {
			sum += kind.Period(t)
		}
	}
	return sum
}
