package recount

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
)

// Limits on corrections.
const (
	MaxReasonLength = 1000
	// MaxStruckRaces is the most races that one strike may reach.
	MaxStruckRaces = 100_000
	// NoticeableMove is the least move of a rating that a correction lists and adds to the history.
	NoticeableMove = 0.05
	// MaxUnfinished is how many corrections may wait or run at once.
	MaxUnfinished = 100
)

// CorrectionKind says what a correction does.
type CorrectionKind string

// The kinds of correction, by their names in the API.
const (
	VoidRaces        CorrectionKind = "VOID_RACES"
	AmendRace        CorrectionKind = "AMEND_RACE"
	StrikePlayer     CorrectionKind = "STRIKE_PLAYER"
	VoidQuestion     CorrectionKind = "VOID_QUESTION"
	VoidOldKey       CorrectionKind = "VOID_OLD_KEY"
	RevertCorrection CorrectionKind = "REVERT"
)

// CorrectionStatus says how far a correction has got.
type CorrectionStatus string

// The states of a correction, by their names in the API.
const (
	CorrectionWaiting   CorrectionStatus = "WAITING"
	CorrectionRunning   CorrectionStatus = "RUNNING"
	CorrectionPreviewed CorrectionStatus = "PREVIEWED"
	CorrectionApplied   CorrectionStatus = "APPLIED"
	CorrectionFailed    CorrectionStatus = "FAILED"
)

// CorrectionRequest asks for a correction. Each kind reads only its own fields.
type CorrectionRequest struct {
	// ID is the studio's own.
	ID     string         `json:"-"`
	Kind   CorrectionKind `json:"kind"`
	Reason string         `json:"reason"`
	// Preview asks for the moves, and applies none.
	Preview bool `json:"-"`

	// Races are those to void, or the one to amend with Results.
	Races   []string        `json:"races,omitempty"`
	Results []racing.Result `json:"results,omitempty"`
	// Revision, unless nil, is the one that the race to amend must have. It is no part of the
	// digest, since a caller who reads the race anew before a retry finds another.
	Revision *int32 `json:"-"`
	// Player is struck from the races that finished at or after Since, or from all if it is nil.
	Player domain.PlayerID `json:"-"`
	Since  *time.Time      `json:"since,omitempty"`
	// InQuiz has the strike take back the player's quiz rounds, and leave their races.
	InQuiz bool `json:"inQuiz,omitempty"`
	// Through, unless nil, names the player in place of Player.
	Through  *RaceEntry `json:"through,omitempty"`
	Question string     `json:"question,omitempty"`
	// Reverts is the id of the correction to take back.
	Reverts string `json:"reverts,omitempty"`
}

// A RaceEntry names one entry of a race, counting from 0.
type RaceEntry struct {
	Race  string `json:"race"`
	Entry int    `json:"entry"`
}

// Player returns who is behind the entry, who may be a stand-in.
func (e RaceEntry) Player(stored map[string]paddock.Race) (domain.PlayerID, error) {
	race, found := stored[e.Race]
	switch {
	case !found:
		return 0, domain.Errorf(domain.CodeNotFound, "race", "no race has the id %q", e.Race)
	case e.Entry < 0 || e.Entry >= len(race.Entries):
		return 0, domain.Invalid("entry", "race %q has the entries 0 to %d, and no entry %d", e.Race, len(race.Entries)-1, e.Entry)
	case race.Entries[e.Entry].IsBot():
		return 0, domain.Invalid("entry", "entry %d of race %q is a bot, and only a player can be struck", e.Entry, e.Race)
	}
	return race.Entries[e.Entry].Player, nil
}

// Correction is a stored correction.
type Correction struct {
	// Number rises with each correction, and they run in that order.
	Number      int64
	ID          string
	Kind        CorrectionKind
	Reason      string
	Preview     bool
	RequestedAt time.Time
	// KeyID and Actor are the id and the name of the key that asked for it, if that is known.
	KeyID, Actor string
	// Digest is that of the request. It is empty, like Reason, once the player of a strike is deleted.
	Digest []byte
	// Player is whom a strike concerns, or their stand-in.
	Player   domain.PlayerID
	Since    *time.Time
	Question string
	// InQuiz is set on a strike of quiz rounds, and on its revert.
	InQuiz bool
	// KeyVersion is that of the key whose answers a [VoidOldKey] voids.
	KeyVersion int
	// Reverts is the number of the correction that this one takes back, and RevertsID is its id.
	Reverts   int64
	RevertsID string
	// Revision, unless nil, is the one that an amendment's race must have when its turn comes.
	Revision *int32

	Status   CorrectionStatus
	Progress float64
	Failure  string
	// RevertedBy is the id of the correction that took this one back, or is about to.
	RevertedBy string
	MoveCount  int
}

// Discipline returns the game that the correction concerns.
func (c Correction) Discipline() domain.Discipline {
	if c.Question != "" || c.InQuiz {
		return domain.Quiz
	}
	return domain.Racing
}

// A CorrectionFilter narrows the list of corrections.
type CorrectionFilter struct {
	// OfResults and OfQuestions say which of the two sorts are listed.
	OfResults, OfQuestions bool
	// The others pass every correction while they are zero. Overlaps is the id of one with which it must share a race.
	Player                   domain.PlayerID
	Race, Question, Overlaps string
}

// Move is what a correction does to one player's rating.
type Move struct {
	// Line numbers a correction's moves from 1, the largest first.
	Line int32
	// Player is zero once they are deleted.
	Player        domain.PlayerID
	Before, After float64
}

// Check refuses what is wrong with a request whatever the database holds.
func (r CorrectionRequest) Check() error {
	if strings.TrimSpace(r.Reason) == "" {
		return domain.Invalid("correction.reason", "a correction needs a reason, for whoever reviews it later")
	}
	if err := cmp.Or(domain.CheckID("correction.id", r.ID), domain.CheckText("correction.reason", r.Reason, MaxReasonLength)); err != nil {
		return err
	}
	if r.Through != nil {
		return domain.CheckID("race", r.Through.Race)
	}
	switch r.Kind {
	case VoidRaces, AmendRace:
		return r.checkRaceIDs()
	case VoidQuestion:
		return domain.CheckID("question", r.Question)
	case RevertCorrection:
		if r.Reverts == r.ID {
			return domain.Invalid("reverts", "a correction cannot revert itself; give the revert an id of its own")
		}
		return domain.CheckID("reverts", r.Reverts)
	default:
		return nil
	}
}

func (r CorrectionRequest) checkRaceIDs() error {
	if len(r.Races) == 0 {
		return domain.Invalid("races", "name at least one race")
	}
	if err := domain.CheckCount("races", len(r.Races), domain.MaxBatch, "races in a correction"); err != nil {
		return err
	}
	for i, id := range r.Races {
		if err := domain.CheckID(r.raceField(i), id); err != nil {
			return err
		}
		if first := slices.Index(r.Races, id); first < i {
			return domain.Invalid(r.raceField(i), "race %q is also item %d; name each once", id, first)
		}
	}
	return nil
}

func (r CorrectionRequest) raceField(i int) string {
	if r.Kind == AmendRace {
		return "race"
	}
	return fmt.Sprintf("races[%d]", i)
}

// CheckRaces refuses a request whose races, as they are stored, cannot take it.
func (r CorrectionRequest) CheckRaces(stored map[string]paddock.Race) error {
	for i, id := range r.Races {
		switch race, found := stored[id]; {
		case !found:
			return domain.Errorf(domain.CodeNotFound, r.raceField(i), "no race has the id %q", id)
		case race.Status != paddock.Finished:
			return domain.Errorf(domain.CodeConflict, r.raceField(i), "race %q is %s, so it has no results to correct", id, race.Status)
		case r.Kind == AmendRace && race.Revision.Voided:
			return domain.Errorf(domain.CodeConflict, "race", "race %q is voided; revert that correction before you amend it", id)
		}
	}
	return nil
}

// Amend checks an amendment against its race, and makes it the request to store.
func (r *CorrectionRequest) Amend(race paddock.Race) (err error) {
	if r.Preview && r.Revision == nil && race.Revision.Struck != nil {
		// What is sent for a struck entry must not become real, should the strike be reverted before this is applied.
		r.Revision = &race.Revision.Count
	}
	if err := CheckRevision(race, r.Revision); err != nil {
		return err
	}
	r.Results, err = race.Amendment(r.Results)
	return err
}

// CheckRevision refuses a race that has another revision than the one expected, if any is.
func CheckRevision(race paddock.Race, expected *int32) error {
	if expected == nil || *expected == race.Revision.Count {
		return nil
	}
	return domain.Errorf(domain.CodeConflict, "revision", "race %q has been corrected since you read it: its revision is %d, and not %d; "+
		"read it again, and amend it under a new id", race.ID, race.Revision.Count, *expected)
}

// Digest returns a hash of what the request asks for. It leaves out the player,
// whom it would otherwise name even after their deletion.
func (r CorrectionRequest) Digest() []byte {
	if r.Since != nil {
		r.Since = new(r.Since.UTC())
	}
	return domain.Digest(r)
}

// Repeats refuses a request that differs from the correction stored under its id. Named is the request's player as stored.
func (r CorrectionRequest) Repeats(c Correction, named domain.Player) error {
	erased := len(c.Digest) == 0 && c.Kind == r.Kind && c.RevertsID == r.Reverts
	// A day after a deletion, nothing tells whose a stand-in is. Only a preview is then taken on trust, since it shows whom it moves.
	untied := named.Deleted && named.ID > 0 && named.DeletedAt.IsZero()
	switch {
	case bytes.Equal(r.Digest(), c.Digest) && c.Player == r.Player,
		erased && r.Kind != StrikePlayer,
		erased && named.Deleted && c.Player != 0 && (c.Player == named.ID || c.Player == named.StandIn || untied && c.Preview):
		return nil
	case erased && untied:
		return domain.Errorf(domain.CodeConflict, "correction.id", "correction %q is %s, and strikes a deleted player who can no longer be told from others; "+
			"to strike this one, use strikeEntry under a new id", r.ID, c.Status)
	}
	return domain.Errorf(domain.CodeConflict, "correction.id", "correction %q was sent before with other content; give a new correction a new id", r.ID)
}

// CheckSince refuses a strike that begins after it is asked for, since it takes back only what has been played.
func (c Correction) CheckSince() error {
	if c.Since == nil || !c.Since.After(c.RequestedAt) {
		return nil
	}
	return domain.Invalid("since", "a strike takes back only what has been played, and %s is still to come: the server's clock reads %s; give an earlier time, or none",
		c.Since.UTC().Format(time.RFC3339), c.RequestedAt.UTC().Format(time.RFC3339))
}

// CheckRevert refuses to take back a correction that is not in force.
func (c Correction) CheckRevert() error {
	switch {
	case c.Kind == RevertCorrection:
		return domain.Errorf(domain.CodeConflict, "reverts", "correction %q is a revert; to undo it, send the first correction again under a new id", c.ID)
	case c.Status != CorrectionApplied:
		return domain.Errorf(domain.CodeConflict, "reverts", "correction %q is %s, and only one that is APPLIED can be reverted", c.ID, c.Status)
	case c.RevertedBy != "":
		return domain.Errorf(domain.CodeConflict, "reverts", "correction %q is reverted by %q already", c.ID, c.RevertedBy)
	}
	return nil
}

// CheckDiscard refuses to drop anything but a preview that has ended.
func (c Correction) CheckDiscard() error {
	switch {
	case !c.Preview:
		return domain.Errorf(domain.CodeConflict, "correction", "correction %q is no preview; once it is applied, revertCorrection takes it back", c.ID)
	case c.Status == CorrectionWaiting, c.Status == CorrectionRunning:
		return domain.Errorf(domain.CodeConflict, "correction", "the preview %q is %s; discard it once it has ended", c.ID, c.Status)
	}
	return nil
}

// RatingCheck is what recounting a league's results showed.
type RatingCheck struct {
	Races, Players int
	// SinceUpgrade says that the recount began from the licenses of storage version 1, which its own races do not lead to.
	SinceUpgrade bool
	// Differences describes the first figures that do not follow from the results.
	Differences []string
}

// Revise returns a race's revision after one more correction of this kind. A strike
// names an entry, and an amendment gives results.
func (kind CorrectionKind) Revise(v paddock.Revision, entry int, results []racing.Result) paddock.Revision {
	switch {
	case kind == VoidRaces:
		v.Voided = true
	case kind == AmendRace:
		v.Results = results
	case kind == StrikePlayer && !v.Strikes(entry):
		v.Struck = append(slices.Clip(v.Struck), entry)
	}
	return v
}
