package leaderboard

import (
	"encoding/binary"
	"iter"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/board"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

// This file says how a player is stored in Redis. A change to it needs a new formatVersion.

const memberSize = 8

// PlayerMember returns what names a player in the outbox and in Redis: the bytes of
// the id, most significant first, which makes Redis order equal scores by id.
func PlayerMember(id domain.PlayerID) string {
	return string(binary.BigEndian.AppendUint64(nil, uint64(id)))
}

// playerOf undoes [PlayerMember]. It gives 0, which is no player, for anything else.
func playerOf(member string) domain.PlayerID {
	if len(member) != memberSize {
		return 0
	}
	return domain.PlayerID(binary.BigEndian.Uint64([]byte(member)))
}

// separator is a character that no text of the database contains.
const separator = "\x00"

// formatRow writes a byte each for the earned grade and the tier, and then the texts.
func formatRow(r board.Row) string {
	return string([]byte{byte(r.EarnedGrade), byte(r.Tier)}) + r.Pseudonym + separator + r.Country + separator + r.Club
}

func parseRow(text string) (r board.Row) {
	if len(text) < 2 {
		return r
	}
	r.EarnedGrade, r.Tier = racing.Grade(text[0]), quiz.Tier(text[1])
	r.Pseudonym, text, _ = strings.Cut(text[2:], separator)
	r.Country, r.Club, _ = strings.Cut(text, separator)
	return r
}

// packable lists the boards that most players are on, without their periods and values.
// The engine stores any other board under its whole key, which takes more memory.
var packable = []board.Board{
	{Kind: board.Pilots},
	{Kind: board.Pilots, Filter: board.ByCountry},
	{Kind: board.Pilots, Filter: board.ByClub},
	{Kind: board.Pilots, Filter: board.ByDivision},
	{Kind: board.Quiz},
	{Kind: board.Quiz, Filter: board.ByCountry},
	{Kind: board.Quiz, Filter: board.ByClub},
	{Kind: board.Quiz, Filter: board.ByMarque},
	{Kind: board.MonthlyGain},
	{Kind: board.MonthlyGain, Filter: board.ByCountry},
	{Kind: board.MonthlyGain, Filter: board.ByClub},
}

// newScore is added to the index of a packed board that has a score of its own.
const newScore = 0x80

// pack writes each packable board as its index in that list, its period, and its value
// unless the player's row tells that. The scores follow, last to first, and each only if it differs from
// the one before. So a pilot's rating ends the text.
func pack(standings []board.Standing) (_ []engine.Standing, packed string) {
	keyed, b := make([]engine.Standing, len(standings)), make([]byte, 0, 64)
	var scores []float64
	for i, s := range standings {
		index := slices.Index(packable, board.Board{Kind: s.Board.Kind, Filter: s.Board.Filter})
		keyed[i] = engine.Standing{Board: s.Board.Key(), Score: s.Score, Packed: index >= 0}
		if index < 0 {
			continue
		}
		if len(scores) == 0 || s.Score != scores[len(scores)-1] {
			index, scores = index|newScore, append(scores, s.Score)
		}
		b = binary.AppendUvarint(append(b, byte(index)), uint64(s.Board.Period))
		if s.Board.Filter == board.ByDivision || s.Board.Filter == board.ByMarque {
			b = append(append(b, s.Board.Value...), separator...)
		}
	}
	for _, score := range slices.Backward(scores) {
		b = engine.AppendScore(b, score)
	}
	return keyed, string(b)
}

// unpack undoes [pack]. It stops at any damage.
func unpack(row board.Row, packed string) iter.Seq2[board.Board, float64] {
	return func(yield func(board.Board, float64) bool) {
		for rest, score := packed, 0.0; rest != "" && int(rest[0]&^newScore) < len(packable); {
			b, scored := packable[rest[0]&^newScore], rest[0]&newScore != 0
			period, size := binary.Uvarint([]byte(rest[1:]))
			if size <= 0 {
				return
			}
			if b.Period, rest = int(period), rest[1+size:]; scored {
				rest, score = engine.CutScore(rest)
			}
			switch b.Filter {
			case board.ByDivision, board.ByMarque:
				b.Value, rest, _ = strings.Cut(rest, separator)
			case board.ByCountry:
				b.Value = row.Country
			case board.ByClub:
				b.Value = domain.FoldName(row.Club)
			default:
			}
			if !yield(b, score) {
				return
			}
		}
	}
}

// unpackScores implements [engine.Family.Unpack].
func unpackScores(row, packed string) map[string]float64 {
	scores := map[string]float64{}
	for b, score := range unpack(parseRow(row), packed) {
		scores[b.Key()] = score
	}
	return scores
}
