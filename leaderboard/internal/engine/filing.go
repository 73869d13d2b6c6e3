package engine

import (
	"math"
	"strings"
)

// A filing is what a family's two hashes hold about one member, so that the member
// can be shown, and taken off a board again. It is empty for one who is on none.
type filing struct {
	// row is [Subject.Row], followed by the key of each board of an original kind,
	// since that is where the first release's projector looks for them.
	row string
	// places has the key and the score of each other board. No reader fetches it, so
	// a member can be on many boards without slowing any.
	places string
}

// fieldEnd follows each key and score of a filing.
const fieldEnd = "\x00"

func (f *Family) file(s Subject) filing {
	if len(s.Places) == 0 {
		return filing{}
	}
	row, places := append(make([]byte, 0, 128), s.Row...), []byte(nil)
	for _, place := range s.Places {
		if f.kindOf(place.Board).Original {
			row = append(append(row, place.Board...), fieldEnd...)
		} else {
			places = append(places, place.Board+fieldEnd+formatScore(place.Score)+fieldEnd...)
		}
	}
	return filing{string(row), string(places)}
}

// fetchFilings returns the two commands whose replies [filingAt] reads.
func (k keyspace) fetchFilings(generation int64, members []string) []command {
	return []command{
		forMembers("HMGET", k.in(generation, rowsKey), members),
		forMembers("HMGET", k.in(generation, placesKey), members),
	}
}

func filingAt(replies reply, i int) filing {
	return filing{row: replies.at(0).at(i).text(), places: replies.at(1).at(i).text()}
}

// splitRow returns the [Subject.Row] and the boards in a filing's row.
func (f *Family) splitRow(row string) (shown string, boards []string) {
	if f.Shown == nil {
		return row, nil
	}
	shown = f.Shown(row)
	return shown, fields(row[len(shown):])
}

// listed returns a filing's boards, ended ones included, with the scores that it
// has for them. It has none for an original kind, and gives NaN, which equals no score.
func (f *Family) listed(filed filing) map[string]float64 {
	_, boards := f.splitRow(filed.row)
	scores := make(map[string]float64, len(boards))
	for _, board := range boards {
		scores[board] = math.NaN()
	}
	for rest := fields(filed.places); len(rest) >= 2; rest = rest[2:] {
		scores[rest[0]], _ = reply{rest[1]}.score()
	}
	return scores
}

// tallyField returns the field of the tallies that counts a filing, if any.
func (f *Family) tallyField(filed filing) (string, bool) {
	if f.Tally == nil {
		return "", false
	}
	board, group, counted := f.Tally.Of(f.splitRow(filed.row))
	return board + ":" + group, counted
}

func fields(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, fieldEnd), fieldEnd)
}
