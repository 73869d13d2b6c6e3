package leaderboard

import (
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

// row is what the copy holds about a player: one byte each for the earned
// grade and the tier, then the pseudonym, the country, the club and the key of
// each board that the player was put on, all ended by NUL, which no text of
// the database contains. A player who is on no board has the empty row.
type row string

const (
	rowHeader = 2
	fieldEnd  = "\x00"
)

func newRow(s domain.Standings) row {
	if len(s.Places) == 0 {
		return ""
	}
	b := append(make([]byte, 0, 128), byte(s.Row.EarnedGrade), byte(s.Row.Tier))
	add := func(field string) { b = append(append(b, field...), fieldEnd...) }
	add(s.Row.Pseudonym)
	add(s.Row.Country)
	add(s.Row.Club)
	for _, place := range s.Places {
		add(place.Board.Key())
	}
	return row(b)
}

func (r row) split() (fields domain.BoardRow, boards string) {
	if len(r) < rowHeader {
		return fields, ""
	}
	fields.EarnedGrade, fields.Tier = racing.Grade(r[0]), quiz.Tier(r[1])
	rest := string(r[rowHeader:])
	fields.Pseudonym, rest, _ = strings.Cut(rest, fieldEnd)
	fields.Country, rest, _ = strings.Cut(rest, fieldEnd)
	fields.Club, rest, _ = strings.Cut(rest, fieldEnd)
	return fields, rest
}

func (r row) fields() domain.BoardRow {
	fields, _ := r.split()
	return fields
}

// boards returns the keys of the player's boards, ended ones included.
func (r row) boards() []string {
	_, boards := r.split()
	if boards == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(boards, fieldEnd), fieldEnd)
}

// gradeTally returns the field of the grades hash that counts this row, if any.
func (r row) gradeTally() (string, bool) {
	for _, key := range r.boards() {
		if board, ok := domain.ParseBoardKey(key); ok && board.Kind == domain.BoardPilots {
			return gradeField(board.Whole(), r.fields().EarnedGrade), true
		}
	}
	return "", false
}

func gradeField(pilots domain.Board, grade racing.Grade) string {
	return pilots.Key() + ":" + strconv.Itoa(int(grade))
}
