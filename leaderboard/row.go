package leaderboard

import (
	"encoding/binary"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

// A player is stored as the bytes of the id, most significant first, which
// makes Redis order equal scores by id.
const memberSize = 8

func member(id domain.PlayerID) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(id)))
}

// playerOf undoes [member]. It gives 0, which is no player, for anything else.
func playerOf(member string) domain.PlayerID {
	if len(member) != memberSize {
		return 0
	}
	return domain.PlayerID(binary.BigEndian.Uint64([]byte(member)))
}

// A player's row is one byte each for the earned grade and the tier, then the
// pseudonym, the country and the club, each ended by NUL, which no text of the
// database contains. Nodes of the first release read and write the same.
const (
	rowHeader = 2
	fieldEnd  = "\x00"
)

func formatRow(r domain.BoardRow) string {
	return string([]byte{byte(r.EarnedGrade), byte(r.Tier)}) + r.Pseudonym + fieldEnd + r.Country + fieldEnd + r.Club + fieldEnd
}

// parseRow reads the row that a text begins with.
func parseRow(text string) (r domain.BoardRow, rest string) {
	if len(text) < rowHeader {
		return r, ""
	}
	r.EarnedGrade, r.Tier, rest = racing.Grade(text[0]), quiz.Tier(text[1]), text[rowHeader:]
	r.Pseudonym, rest, _ = strings.Cut(rest, fieldEnd)
	r.Country, rest, _ = strings.Cut(rest, fieldEnd)
	r.Club, rest, _ = strings.Cut(rest, fieldEnd)
	return r, rest
}
