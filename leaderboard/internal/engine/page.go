package engine

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/domain"
)

const (
	maxRadius = 50
	// rowsPerCall keeps a script short, since Redis answers nobody else meanwhile.
	rowsPerCall = 500
)

// A View is a board whose rows are to be read.
type View struct {
	Board string
	// ScoreInRow is set if each member's [Subject.Packed] ends with their score on the board, as [AppendScore] writes it.
	// Redis then need not print the scores, which is a quarter of a window's cost.
	ScoreInRow bool
	// Leaders may be left out.
	Leaders Leaders
}

// AppendScore adds a score to some bytes. Equal scores give equal bytes.
func AppendScore(b []byte, score float64) []byte {
	return binary.BigEndian.AppendUint64(b, math.Float64bits(score+0)) // The sum leaves zero without a sign.
}

// CutScore undoes [AppendScore]. It gives 0 for a text that is too short.
func CutScore(text string) (rest string, score float64) {
	at := len(text) - scoreSize
	if at < 0 {
		return "", 0
	}
	return text[:at], math.Float64frombits(binary.BigEndian.Uint64([]byte(text[at:])))
}

// Leaders are the members who rank Count or better on some board of the family.
type Leaders struct {
	Board string
	Count int
	// Score returns the score on that board that a [Subject.Packed] holds, if any.
	Score func(packed string) (_ float64, on bool)
}

// Entry is one row of a board.
type Entry struct {
	Member string
	Row    string
	Score  float64
	// Rank is shared by equal scores.
	Rank int
	// Leader is set for one of the view's [Leaders].
	Leader bool
	// Percentile is the share of the board with a worse score, from 0 to 100.
	Percentile float64
}

// PageQuery selects rows as a Relay connection's arguments do. Each may be nil,
// and with neither First nor Last the first 100 rows are meant.
type PageQuery struct {
	First, Last   *int
	After, Before *string
}

// Page is a run of a board's rows, best first.
type Page struct {
	Entries              []Entry
	HasPrevious, HasNext bool
	// Size is the number of rows on the whole board.
	Size int
}

// A Span is a [PageQuery] that has been checked: so many rows from the start or the end of those between two positions.
type Span struct {
	Count   int
	FromEnd bool
	// After and Before may be nil.
	After, Before *Position
}

// Span checks a query of a board.
func (q PageQuery) Span(board string) (s Span, err error) {
	field := "first"
	switch s.Count = domain.MaxPage; {
	case q.First != nil && q.Last != nil:
		return s, domain.Invalid("last", "give first or last, not both")
	case q.First != nil:
		s.Count = *q.First
	case q.Last != nil:
		field, s.Count, s.FromEnd = "last", *q.Last, true
	}
	after, afterErr := parseCursor(board, q.After)
	before, beforeErr := parseCursor(board, q.Before)
	s.After, s.Before = after, before
	return s, cmp.Or(checkRows(field, s.Count, domain.MaxPage), domain.Under(afterErr, "after"), domain.Under(beforeErr, "before"))
}

// Page returns a page of a board.
func (e *Engine) Page(ctx context.Context, v View, q PageQuery) (Page, error) {
	s, err := q.Span(v.Board)
	if err != nil {
		return Page{}, err
	}
	kind, args := e.family.kindOf(v.Board), []any{"first", s.Count}
	if s.FromEnd {
		args[0] = "last"
	}
	for _, bound := range []*Position{s.After, s.Before} {
		if bound == nil {
			args = append(args, "", "")
		} else {
			args = append(args, formatScore(kind.signed(bound.Score)), bound.Member)
		}
	}
	seen, r, err := e.readView(ctx, pageScript, v, args)
	return seen.window(r), err
}

// A sight is what one script has found out about a view, which it takes to read that script's rows.
type sight struct {
	View
	kind Kind
	size int
	// least is the lowest score of a leader, as Redis holds it.
	least float64
}

// readView runs a script that follows view.lua, and returns what it adds to the reply.
func (e *Engine) readView(ctx context.Context, script *redis.Script, v View, args []any) (sight, reply, error) {
	r, err := e.readBoard(ctx, script, v.Board, slices.Concat([]any{v.Leaders.Board, v.Leaders.Count - 1, v.ScoreInRow}, args)...)
	least, _ := r.at(2).score()
	return sight{v, e.family.kindOf(v.Board), r.at(1).int(), least}, r.at(3), err
}

// CheckRadius refuses a number of rows that cannot be asked for on each side of a member.
func CheckRadius(radius int) error { return checkRows("radius", radius, maxRadius) }

// Around returns, for each member, their row and up to radius rows on each side
// of it, or nothing if they are not on the board.
func (e *Engine) Around(ctx context.Context, v View, members []string, radius int) ([][]Entry, error) {
	if err := CheckRadius(radius); err != nil {
		return nil, err
	}
	windows := make([][]Entry, 0, len(members))
	for chunk := range slices.Chunk(members, rowsPerCall/(2*radius+1)) {
		read, err := e.around(ctx, v, chunk, radius)
		if err != nil {
			return nil, err
		}
		windows = append(windows, read...)
	}
	return windows, nil
}

func (e *Engine) around(ctx context.Context, v View, members []string, radius int) ([][]Entry, error) {
	windows := make([][]Entry, len(members))
	if radius == 0 { // Rows cost Redis less by member than by position.
		entries, err := e.rowsOf(ctx, v, members)
		rows := make(map[string][]Entry, len(entries))
		for i, entry := range entries {
			rows[entry.Member] = entries[i : i+1]
		}
		for i, member := range members {
			windows[i] = rows[member]
		}
		return windows, err
	}

	args := append(make([]any, 0, 1+len(members)), radius)
	for _, member := range members {
		args = append(args, member)
	}
	seen, r, err := e.readView(ctx, aroundScript, v, args)
	for i := range windows {
		windows[i] = seen.window(r.at(i)).Entries
	}
	return windows, err
}

// window reads what the function of that name in window.lua returns.
func (s sight) window(r reply) Page {
	size, start, members, rows, scores := s.size, r.at(0).int(), r.at(1), r.at(2), r.at(5)
	entries := make([]Entry, rows.len())
	for i := range entries {
		entries[i] = s.entry(members.at(i), scores.at(i), rows.at(i))
	}

	// Rows with the first or the last score may be tied with rows outside the
	// window, so Redis counted for those two scores. Any other rank follows from
	// the row's position.
	for from, to := 0, 0; from < len(entries); from = to {
		for to < len(entries) && entries[to].Score == entries[from].Score {
			to++
		}
		ahead, behind := start+from, size-start-to
		if from == 0 {
			ahead = r.at(3).int()
		}
		if to == len(entries) {
			behind = r.at(4).int()
		}
		for i := from; i < to; i++ {
			entries[i].rank(ahead, behind, size)
		}
	}
	return Page{Entries: entries, HasPrevious: start > 0, HasNext: start+len(entries) < size, Size: size}
}

// Among returns the rows of those members who are on the board, in its order.
// A script can take a few thousand.
func (e *Engine) Among(ctx context.Context, v View, members []string) ([]Entry, error) {
	if len(members) == 0 {
		return nil, e.Ready()
	}
	entries, err := e.rowsOf(ctx, v, members)
	slices.SortFunc(entries, func(x, y Entry) int { return cmp.Or(cmp.Compare(x.Rank, y.Rank), strings.Compare(y.Member, x.Member)) })
	return entries, err
}

// rowsOf is [Engine.Among] in any order, for one member at least.
func (e *Engine) rowsOf(ctx context.Context, v View, members []string) ([]Entry, error) {
	var args []any
	for _, member := range distinct(members) {
		args = append(args, member)
	}
	seen, r, err := e.readView(ctx, amongScript, v, args)
	entries := make([]Entry, r.len())
	for i := range entries {
		found := r.at(i)
		entries[i] = seen.entry(found.at(0), found.at(1), found.at(2))
		entries[i].rank(found.at(3).int(), found.at(4).int(), seen.size)
	}
	return entries, err
}

func (s sight) entry(member, score, row reply) Entry {
	shown, packed := splitRow(row.text())
	e := Entry{Member: member.text(), Row: shown}
	if s.ScoreInRow {
		_, e.Score = CutScore(packed)
	} else {
		stored, _ := score.score()
		e.Score = s.kind.signed(stored)
	}
	if s.Leaders.Score != nil {
		there, on := s.Leaders.Score(packed)
		e.Leader = on && there >= s.least
	}
	return e
}

// rank completes an entry, given how many rows have better and worse scores.
func (e *Entry) rank(ahead, behind, size int) {
	e.Rank, e.Percentile = ahead+1, 100*float64(behind)/float64(size)
}

func checkRows(field string, rows, limit int) error {
	if rows < 0 {
		return domain.Invalid(field, "a number of rows cannot be negative")
	}
	return domain.CheckCount(field, rows, limit, "rows")
}
