package engine

import (
	"encoding/binary"
	"strings"
)

// A listing is what a family's two hashes hold about one member: the row to show, and
// the list of boards to take the member off again. It is empty for one who is on none.
type listing struct {
	// row is the day of [Subject.DueAt], the length of [Subject.Row], that row, and [Subject.Packed].
	row string
	// standings has the key and the score of each board that is neither packed nor a part's.
	// No reader fetches it, so a member can be on many boards without slowing any.
	standings string
}

// fieldEnd follows each key and score in a listing's standings.
const fieldEnd = "\x00"

func listingOf(s Subject) listing {
	if len(s.Standings) == 0 && !s.Partial {
		return listing{}
	}
	var standings []byte
	for _, on := range s.Standings {
		if !on.Packed && !on.OfPart {
			standings = append(standings, on.Board+fieldEnd+formatScore(on.Score)+fieldEnd...)
		}
	}
	return listing{dayOf(s.DueAt) + string(binary.AppendUvarint(nil, uint64(len(s.Row)))) + s.Row + s.Packed, string(standings)}
}

// splitRow returns the [Subject.Row] and the [Subject.Packed] in a listing's row.
func splitRow(text string) (row, packed string) {
	text = text[min(daySize, len(text)):]
	length, size := binary.Uvarint([]byte(text[:min(len(text), binary.MaxVarintLen64)]))
	if size <= 0 || length > uint64(len(text)-size) {
		return "", ""
	}
	return text[size:][:length], text[size:][length:]
}

// fetchListings returns the two commands whose replies [listingAt] reads.
func (k keyspace) fetchListings(generation int64, members []string) []command {
	return []command{
		forMembers("HMGET", k.in(generation, rowsKey), members),
		forMembers("HMGET", k.in(generation, standingsKey), members),
	}
}

func listingAt(replies reply, i int) listing {
	return listing{row: replies.at(0).at(i).text(), standings: replies.at(1).at(i).text()}
}

// listed returns a listing's boards, ended ones included, with its scores on them.
func (f *Family) listed(l listing) map[string]float64 {
	var scores map[string]float64
	if f.Unpack == nil {
		scores = map[string]float64{}
	} else {
		scores = f.Unpack(splitRow(l.row))
	}
	for rest := strings.Split(l.standings, fieldEnd); len(rest) >= 2; rest = rest[2:] {
		scores[rest[0]], _ = reply{rest[1]}.score()
	}
	return scores
}

// tallyField returns the field of the tallies that counts a listing, if any.
func (f *Family) tallyField(l listing) (string, bool) {
	if f.Tally == nil {
		return "", false
	}
	board, group, counted := f.Tally.Of(splitRow(l.row))
	return board + ":" + group, counted
}
