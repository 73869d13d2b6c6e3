package domain

import (
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// MaxRankedTracks is the most tracks on whose boards one creature stands. Beyond
// that it keeps those on which it set its best time most recently.
const MaxRankedTracks = 200

// CreatureBoardKind says which creatures are on a board, and by what score.
type CreatureBoardKind string

// The kinds of creatures' board, by their names in the API.
const (
	BoardTrackTimes CreatureBoardKind = "TRACK_TIMES"
	BoardWins       CreatureBoardKind = "WINS"
)

// CreatureBoard names one ranking of creatures. Equal boards are the same ranking.
type CreatureBoard struct {
	Kind CreatureBoardKind
	// Season is that of a board of wins, and Track the id of the track of a board of times.
	Season int
	Track  string
	// Class, unless it is none, narrows the board to the creatures that hold it.
	Class racing.Class
}

// CreatureBoard returns the board that a caller means at t. The track is nil if
// it was left out. It may be spelled in any way, and need not have been raced on.
func (r Rules) CreatureBoard(kind CreatureBoardKind, track *string, class racing.Class, t time.Time) (CreatureBoard, error) {
	board := CreatureBoard{Kind: kind, Class: class}
	switch kind {
	case BoardWins:
		if track != nil {
			return board, Invalid("track", "a WINS board counts the wins on every track; leave the track out")
		}
		board.Season = r.Racing.Season.At(t)
		return board, nil
	case BoardTrackTimes:
		if track == nil || *track == "" {
			return board, Invalid("track", "a TRACK_TIMES board needs a track; the query tracks lists them")
		}
		var err error
		board.Track, err = TrackID("track", *track)
		return board, err
	}
	return board, Invalid("kind", "%.32q is not a kind of creatures' board", kind)
}

// ID returns the board's id in the API, such as TRACK_TIMES:class:II:track:dunes. It leaves out the season.
func (b CreatureBoard) ID() string { return string(b.Kind) + b.suffix() }

// Key returns a name that tells the board from all others, such as WINS:3:class:II.
func (b CreatureBoard) Key() string {
	return string(b.Kind) + ":" + strconv.Itoa(b.Season) + b.suffix()
}

// suffix ends with the track, since that can be any text.
func (b CreatureBoard) suffix() (s string) {
	if b.Class != racing.NoClass {
		s = ":class:" + b.Class.String()
	}
	if b.Track != "" {
		s += ":track:" + b.Track
	}
	return s
}

// CreatureResults is all that decides where a creature stands. Nothing in it
// depends on the privacy of a player, so no board tells of an owner or a rider.
type CreatureResults struct {
	ID, Name string
	Class    racing.Class
	Wins     SeasonWins
	// TimesMs holds the best time on each track, by the track's id.
	TimesMs map[string]int32
}

// CreaturePlace is a creature's score on one board.
type CreaturePlace struct {
	Board CreatureBoard
	Score float64
}

// CreaturePlaces returns the boards that a creature is on at t, in a fixed order.
func (r Rules) CreaturePlaces(c CreatureResults, t time.Time) (places []CreaturePlace) {
	enter := func(board CreatureBoard, score float64) {
		places = append(places, CreaturePlace{board, score})
		if board.Class = c.Class; c.Class != racing.NoClass {
			places = append(places, CreaturePlace{board, score})
		}
	}
	// The node that rated the race may be in the new season a moment before us.
	if c.Wins.Count > 0 && c.Wins.Season >= r.Racing.Season.At(t) {
		enter(CreatureBoard{Kind: BoardWins, Season: c.Wins.Season}, float64(c.Wins.Count))
	}
	for _, track := range slices.Sorted(maps.Keys(c.TimesMs)) {
		enter(CreatureBoard{Kind: BoardTrackTimes, Track: track}, float64(c.TimesMs[track]))
	}
	return places
}
