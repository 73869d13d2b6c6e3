package leaderboard

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math"
	"strconv"

	"github.com/pitboard/pitboard/domain"
)

// cursor is a position in a board's order. As text it is the score, the player
// and a checksum of both and of the board's key, so that it fits no other board,
// season or month.
type cursor struct {
	score  float64
	player domain.PlayerID
}

const scoreSize = 8

func (c cursor) format(board domain.Board) string {
	b := binary.BigEndian.AppendUint64(make([]byte, 0, 64), math.Float64bits(c.score))
	b = appendMember(b, c.player)
	sum := crc32.ChecksumIEEE(append(b, board.Key()...))
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, sum))
}

func parseCursor(board domain.Board, text string) (cursor, error) {
	b, err := base64.RawURLEncoding.DecodeString(text)
	if err == nil && len(b) >= scoreSize+memberSize {
		c := cursor{
			score:  math.Float64frombits(binary.BigEndian.Uint64(b)),
			player: playerOf(string(b[scoreSize : scoreSize+memberSize])),
		}
		if !math.IsNaN(c.score) && c.format(board) == text {
			return c, nil
		}
	}
	return cursor{}, domain.Invalid("", "this is not a cursor of this board, or its season or month has ended; start again from the first page")
}

// formatScore prints the shortest text that Redis reads back as the same float.
func formatScore(score float64) string {
	return strconv.FormatFloat(score, 'g', -1, 64)
}
