package domain

import (
	"strconv"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// BoardKind says who is on a board, and by what score.
type BoardKind string

// The kinds of board, by their names in the API.
const (
	BoardPilots      BoardKind = "PILOTS"
	BoardQuiz        BoardKind = "QUIZ"
	BoardMonthlyGain BoardKind = "QUIZ_MONTHLY_GAIN"
	BoardTournament  BoardKind = "TOURNAMENT"
)

// BoardFilter is what narrows a board. The zero value narrows nothing.
type BoardFilter string

// The filters, by their fields' names in the API.
const (
	ByDivision BoardFilter = "division"
	ByMarque   BoardFilter = "marque"
	ByCountry  BoardFilter = "country"
	ByClub     BoardFilter = "club"
	// ByTournament is the one filter that its kind of board cannot do without.
	ByTournament BoardFilter = "tournament"
)

// boardFilters lists the filters that each kind of board takes.
var boardFilters = map[BoardKind][]BoardFilter{
	BoardPilots:      {ByDivision, ByCountry, ByClub},
	BoardQuiz:        {ByMarque, ByCountry, ByClub},
	BoardMonthlyGain: {},
	BoardTournament:  {ByTournament},
}

// Board names one ranking. Equal boards are the same ranking.
type Board struct {
	Kind BoardKind
	// Period is the season of a pilots' board and the month, such as 202607, of
	// a gain board. The others never end, and have none.
	Period int
	Filter BoardFilter
	// Value is a division's numeral, a marque's or a tournament's id, a country's
	// code or a club's folded name.
	Value string
}

// PilotsBoard returns the whole pilots' board of the season that t lies in.
func (r Rules) PilotsBoard(t time.Time) Board {
	return Board{Kind: BoardPilots, Period: r.Racing.Season.At(t)}
}

// DivisionBoard returns one division's board in the season that t lies in.
func (r Rules) DivisionBoard(d racing.Division, t time.Time) Board {
	return r.PilotsBoard(t).narrowed(ByDivision, d.String())
}

// QuizBoard returns the whole quiz board.
func QuizBoard() Board {
	return Board{Kind: BoardQuiz}
}

// MarqueBoard returns the board of the marque with an id, open or not.
func MarqueBoard(marque string) Board {
	return QuizBoard().narrowed(ByMarque, marque)
}

// MonthlyGainBoard returns the gain board of the month that t lies in.
func MonthlyGainBoard(t time.Time) Board {
	year, month, _ := t.UTC().Date()
	return Board{Kind: BoardMonthlyGain, Period: 100*year + int(month)}
}

// TournamentBoard returns the standings of the tournament with an id.
func TournamentBoard(tournament string) Board {
	return Board{Kind: BoardTournament}.narrowed(ByTournament, tournament)
}

func (b Board) narrowed(filter BoardFilter, value string) Board {
	b.Filter, b.Value = filter, value
	return b
}

// Whole returns the board without its filter.
func (b Board) Whole() Board {
	return b.narrowed("", "")
}

// BoardEnded reports whether a board's season or month is over at t.
func (r Rules) BoardEnded(b Board, t time.Time) bool {
	return b.Period < r.wholeBoard(b.Kind, t).Period
}

func (r Rules) wholeBoard(kind BoardKind, t time.Time) Board {
	switch kind {
	case BoardPilots:
		return r.PilotsBoard(t)
	case BoardMonthlyGain:
		return MonthlyGainBoard(t)
	case BoardTournament:
		return Board{Kind: kind}
	default:
		return QuizBoard()
	}
}

// ID returns the board's id in the API, such as PILOTS:country:FR. It leaves
// out the period, so that a client's cache follows the board into the next.
func (b Board) ID() string {
	return string(b.Kind) + b.suffix()
}

// Key returns a name that tells the board from all others, those of other
// periods included, such as PILOTS:3:country:FR.
func (b Board) Key() string {
	return string(b.Kind) + ":" + strconv.Itoa(b.Period) + b.suffix()
}

func (b Board) suffix() string {
	if b.Filter == "" {
		return ""
	}
	return ":" + string(b.Filter) + ":" + b.Value
}

// ParseBoardKey is the inverse of [Board.Key].
func ParseBoardKey(key string) (Board, bool) {
	kind, rest, _ := strings.Cut(key, ":")
	number, rest, _ := strings.Cut(rest, ":")
	filter, value, _ := strings.Cut(rest, ":")
	period, err := strconv.Atoi(number)
	_, known := boardFilters[BoardKind(kind)]
	return Board{Kind: BoardKind(kind), Period: period, Filter: BoardFilter(filter), Value: value}, known && err == nil
}
