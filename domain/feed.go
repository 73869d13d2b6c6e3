package domain

import (
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// FeedKind says what an item of the league's feed tells of.
type FeedKind string

// The kinds of item, by their names in the API. The last two are shown only as
// highlights, and the two before them also as highlights.
const (
	FeedRaceFinished      FeedKind = "RACE_FINISHED"
	FeedRoundClosed       FeedKind = "ROUND_CLOSED"
	FeedPlayerChanged     FeedKind = "PLAYER_CHANGED"
	FeedPlayerDeleted     FeedKind = "PLAYER_DELETED"
	FeedCorrectionApplied FeedKind = "CORRECTION_APPLIED"
	FeedSeasonEnded       FeedKind = "SEASON_ENDED"
	FeedTournamentEnded   FeedKind = "TOURNAMENT_ENDED"
	FeedPromotion         FeedKind = "PROMOTION"
	FeedTrackRecord       FeedKind = "TRACK_RECORD"
)

// FeedCursor is the place of an item in the feed. The zero cursor is the start.
// Readers keep it as JSON.
type FeedCursor struct {
	ID int64 `json:"i"`
	// Stamp is random. It tells the item from one that a restored database has given the same ID.
	Stamp int32 `json:"s"`
}

// FeedItem is an item as it is stored: it only names what it tells of.
type FeedItem struct {
	// Cursor and At are given to an item as it is stored.
	Cursor FeedCursor
	At     time.Time

	Kind FeedKind
	// Subject is the id of the race, round, correction or tournament.
	Subject string
	// Player is zero in an item about a race. Entry is the index of the pilot's entry in a highlight of one.
	Player PlayerID
	Entry  int
	// FirstChange and LastChange are the sequences of the player's changes, or both zero.
	FirstChange, LastChange int32
	Season                  int
}

// RaceID returns the id of the race that the item is about, or "".
func (i FeedItem) RaceID() string {
	if i.Kind == FeedRaceFinished || i.Kind == FeedPromotion || i.Kind == FeedTrackRecord {
		return i.Subject
	}
	return ""
}

// FeedDetail is an item with its race and its rating changes, as they are now.
type FeedDetail struct {
	FeedItem
	Race    *Race
	Changes []RatingChange
}

// ChangeIDs names the rating changes that the item tells of. It needs the item's race.
func (d FeedDetail) ChangeIDs() (ids []ChangeID) {
	for sequence := max(d.FirstChange, 1); sequence <= d.LastChange; sequence++ {
		ids = append(ids, ChangeID{Player: d.Player, Sequence: sequence})
	}
	if d.Race == nil {
		return ids
	}
	for i, sequence := range d.Race.Changes {
		if sequence != 0 && (d.Kind == FeedRaceFinished || d.Kind == FeedPromotion && i == d.Entry) {
			ids = append(ids, ChangeID{Player: d.Race.Entries[i].Player, Sequence: sequence})
		}
	}
	return ids
}

// A result's highlights come before its own item, so that a reader of the items
// who is up to date holds the cursor of the feed's last row.

// FeedItems returns the items for a round that has just been rated, with the changes that it made.
func (r *Round) FeedItems(changes []RatingChange) (items []FeedItem) {
	closed := FeedItem{Kind: FeedRoundClosed, Player: r.Player, Subject: r.ID}
	if len(changes) > 0 {
		overall := changes[0]
		closed.FirstChange, closed.LastChange = overall.Sequence, changes[len(changes)-1].Sequence
		if overall.TierAfter > overall.TierBefore && !overall.Private {
			items = append(items, FeedItem{Kind: FeedPromotion, Player: r.Player, FirstChange: overall.Sequence, LastChange: overall.Sequence})
		}
	}
	return append(items, closed)
}

// FeedItems returns the items for the races that have finished, in order. The
// records are those that [Paddock.TrackRecords] found.
func (p *Paddock) FeedItems(records []racing.Statement) []FeedItem {
	highlights := map[string][]FeedItem{}
	add := func(kind FeedKind, race string, is func(Entry) bool) {
		entry := slices.IndexFunc(p.Writes.Races[race].Entries, is)
		highlights[race] = append(highlights[race], FeedItem{Kind: kind, Subject: race, Entry: entry})
	}
	for _, record := range records {
		add(FeedTrackRecord, record.Race, func(e Entry) bool { return e.Creature == record.Creature })
	}
	for _, c := range p.Writes.Changes {
		if c.GradeAfter > c.GradeBefore {
			add(FeedPromotion, c.Race, func(e Entry) bool { return e.Player == c.Player })
		}
	}

	items := make([]FeedItem, 0, len(p.Writes.Finished))
	for _, race := range p.Writes.Finished {
		items = append(append(items, highlights[race]...), FeedItem{Kind: FeedRaceFinished, Subject: race})
	}
	return items
}

// TrackRecords returns the entries that set a record, given the best time that
// each track had before, by its key. Only the fastest of a race can, and an equal time does not.
func (p *Paddock) TrackRecords(before map[string]int32) (records []racing.Statement) {
	var fastest []racing.Statement
	for _, e := range p.Writes.Entries {
		switch last := len(fastest) - 1; {
		case !e.Says.Timed():
		case last < 0 || fastest[last].Race != e.Says.Race:
			fastest = append(fastest, e.Says)
		case *e.Says.TimeMs < *fastest[last].TimeMs:
			fastest[last] = e.Says
		}
	}

	best := maps.Clone(before)
	for _, s := range fastest {
		track := TrackKey(*s.Track)
		if standing, timed := best[track]; !timed || *s.TimeMs < standing {
			put(&best, track, *s.TimeMs)
			records = append(records, s)
		}
	}
	return records
}

// FeedCheck is the outcome of comparing the feed with the races that have finished.
type FeedCheck struct {
	// Races counts those that the feed tells of.
	Races       int
	Differences []string
}
