package domain

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// RaceStatus says how far a race has got.
type RaceStatus string

// The states of a race, by their names in the API.
const (
	RaceOpen      RaceStatus = "OPEN"
	RaceFinished  RaceStatus = "FINISHED"
	RaceCancelled RaceStatus = "CANCELLED"
)

// Entry is a place on the grid. A bot has no Player.
type Entry struct {
	Player   PlayerID
	Creature string
}

// Lineup is what a studio says of a race before it is run.
type Lineup struct {
	// ID is the studio's own.
	ID      string
	Terms   racing.Terms
	Track   string
	Entries []Entry
	// Tournament is the id of the one that the race counts for, if any.
	Tournament string
}

// Outcome is what a studio says of a race after it was run.
type Outcome struct {
	// StatedAt is the finishing time as it was sent, if it was.
	StatedAt *time.Time
	Replay   string
	// Results has one element for each entry.
	Results []racing.Result
}

// Report is a whole race, sent in one step.
type Report struct {
	Lineup
	Outcome
}

// Race is a stored race. It keeps what was sent as it was sent, so that
// a repeat can be told from a contradiction.
type Race struct {
	Report
	Status     RaceStatus
	Division   racing.Division
	FinishedAt time.Time
	// OpenedAt is when the race was first stored.
	OpenedAt time.Time
	// Grades holds, for each entry with a player and a creature, the pilot's
	// earned grade when the race opened.
	Grades []racing.Grade
	// Changes holds, for each entry, the sequence of the rating change that the
	// race caused, or zero.
	Changes []int32
	// Excluded holds the indexes of the entries whose players were excluded when the result arrived.
	Excluded []int
	// Revision is what corrections have made of the race. All else stays as it was.
	Revision Revision
}

// WasExcluded reports whether an entry was rated as a bot's because its player was
// excluded. It must look like a bot's in public for good, or it would tell of the exclusion.
func (r Race) WasExcluded(entry int) bool { return slices.Contains(r.Excluded, entry) }

// NoSuchRace returns the error for a race's id that names none.
func NoSuchRace(field, id string) error {
	return Errorf(CodeNotFound, field, "no race has the id %q; open it with openRace, or send it whole to recordRaces", id)
}

func (l Lineup) check() error {
	return cmp.Or(
		CheckID("id", l.ID),
		CheckText("track", l.Track, MaxIDLength),
		checkTerms(l.Terms),
		checkField(l.Entries),
	)
}

// checkField refuses entries that cannot make up one race.
func checkField(entries []Entry) error {
	if len(entries) < MinRaceEntries {
		return Invalid("entries", "a race has at least %d entries, and this one has %d", MinRaceEntries, len(entries))
	}
	return cmp.Or(CheckCount("entries", len(entries), MaxRaceEntries, "entries in a race"), checkEntries(entries))
}

func checkTerms(terms racing.Terms) error {
	if terms.Paid && terms.Division != nil && *terms.Division == racing.T0 {
		return Invalid("division", "T0 is the free tier, so a paid race needs a division from I to V")
	}
	return nil
}

// checkEntries refuses a player or a creature that is entered twice.
func checkEntries(entries []Entry) error {
	players, creatures := map[PlayerID]int{}, map[string]int{}
	for i, e := range entries {
		if first, again := players[e.Player]; again && e.Player != 0 {
			return Under(Invalid("player", "this player is also entry %d, and cannot enter twice", first), "entries[%d]", i)
		}
		if first, again := creatures[e.Creature]; again && e.Creature != "" {
			return Under(Invalid("creature", "this creature is also entry %d, and cannot enter twice", first), "entries[%d]", i)
		}
		players[e.Player], creatures[e.Creature] = i, i
	}
	return nil
}

// check refuses a faulty outcome, whose results were sent in the named list.
func (o Outcome) check(list string, entries int) error {
	if len(o.Results) != entries {
		return Invalid(list, "the race has %d entries, so it needs as many results, and not %d", entries, len(o.Results))
	}
	for i, r := range o.Results {
		if err := checkResult(r); err != nil {
			return Under(err, "%s[%d]", list, i)
		}
	}
	return CheckText("replay", o.Replay, maxReplayLength)
}

func checkResult(r racing.Result) error {
	switch {
	case r.Status == racing.Finished && r.Position < 1:
		return Invalid("position", "a finisher needs a position of 1 or more; for one who did not finish, set the status to DNF or DSQ")
	case r.Status != racing.Finished && r.Position != 0:
		return Invalid("position", "an entry with the status %s has no position; leave it out", r.Status)
	case r.TimeMs != nil && *r.TimeMs < 0:
		return Invalid("timeMs", "a time cannot be negative, and this one is %d", *r.TimeMs)
	}
	return nil
}
