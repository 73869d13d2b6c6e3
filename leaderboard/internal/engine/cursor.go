package engine

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
	"strconv"

	"github.com/pitboard/pitboard/domain"
)

// cursor is a position in a board's order. As text it is the score, the member
// and a checksum of both and of the board's key, so that it fits no other board or period.
type cursor struct {
	score  float64
	member string
}

const scoreSize = 8

// Cursor returns the position of a row of a board. It marks a score and not an
// offset, so it keeps its meaning while the board moves.
func Cursor(board string, score float64, member string) string {
	b := binary.BigEndian.AppendUint64(make([]byte, 0, 64), math.Float64bits(score))
	b = append(b, member...)
	sum := crc32.ChecksumIEEE(append(b, board...))
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, sum))
}

func parseCursor(board, text string) (cursor, error) {
	b, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil && len(b) > scoreSize+crc32.Size {
		c := cursor{score: math.Float64frombits(binary.BigEndian.Uint64(b)), member: string(b[scoreSize : len(b)-crc32.Size])}
		if !math.IsNaN(c.score) && Cursor(board, c.score, c.member) == text {
			return c, nil
		}
	}
	return cursor{}, domain.Invalid("", "this is not a cursor of this board, or its season or month has ended; start again from the first page")
}

// formatScore prints the shortest text that Redis reads back as the same float.
func formatScore(score float64) string {
	return strconv.FormatFloat(score, 'g', -1, 64)
}
