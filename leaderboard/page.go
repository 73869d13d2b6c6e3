package leaderboard

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
)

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

	board domain.Board
}

// Cursor returns the position of one of the page's entries. It marks a score
// and not an offset, so it keeps its meaning while the board moves.
func (p Page) Cursor(e Entry) string {
	return cursor{score: e.Score, player: e.Player}.format(p.board)
}

// Page returns a page of a board.
func (b *Boards) Page(ctx context.Context, board domain.Board, q PageQuery) (Page, error) {
	end, count := "first", domain.MaxPage
	switch {
	case q.First != nil && q.Last != nil:
		return Page{}, domain.Invalid("last", "give first or last, not both")
	case q.First != nil:
		count = *q.First
	case q.Last != nil:
		end, count = "last", *q.Last
	}
	if err := checkRows(end, count, domain.MaxPage); err != nil {
		return Page{}, err
	}
	after, err := bound(board, q.After)
	if err != nil {
		return Page{}, domain.Under(err, "after")
	}
	before, err := bound(board, q.Before)
	if err != nil {
		return Page{}, domain.Under(err, "before")
	}
	return b.window(ctx, board, end, count, after[0], after[1], before[0], before[1])
}

// bound turns an optional cursor into a score and a player for window.lua.
func bound(board domain.Board, text *string) ([2]any, error) {
	if text == nil {
		return [2]any{"", ""}, nil
	}
	c, err := parseCursor(board, *text)
	return [2]any{formatScore(c.score), member(c.player)}, err
}

func (b *Boards) window(ctx context.Context, board domain.Board, args ...any) (Page, error) {
	r, err := b.read(ctx, windowScript, slices.Concat(b.boardArgs(board), []any{b.rules.Racing.Grades.Seats}, args)...)
	if err != nil {
		return Page{}, err
	}
	v, start, scored, rows := b.newView(board, r), r.at(2).int(), r.at(3), r.at(4)
	entries := make([]Entry, rows.len())
	for i := range entries {
		entries[i] = v.entry(scored.at(2*i), scored.at(2*i+1), rows.at(i))
	}

	// Rows with the first or the last score may be tied with rows outside the
	// window, so Redis counted for those two scores. Any other rank follows from
	// the row's position.
	for from, to := 0, 0; from < len(entries); from = to {
		for to < len(entries) && entries[to].Score == entries[from].Score {
			to++
		}
		above, below := start+from, v.size-start-to
		if from == 0 {
			above = r.at(5).int()
		}
		if to == len(entries) {
			below = r.at(6).int()
		}
		for i := from; i < to; i++ {
			v.rank(&entries[i], above, below, r.at(7).at(i).int())
		}
	}
	return Page{Entries: entries, HasPrevious: start > 0, HasNext: start+len(entries) < v.size, board: board}, nil
}
