package leaderboard

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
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
	// Size is the number of rows on the whole board.
	Size int

	board domain.Board
}

// Cursor returns the position of one of the page's entries. It marks a score
// and not an offset, so it keeps its meaning while the board moves.
func (p Page) Cursor(e Entry) string {
	return engine.Cursor(p.board.Key(), e.Score, member(e.Player))
}

// Page returns a page of a board.
func (b *Boards) Page(ctx context.Context, board domain.Board, q PageQuery) (Page, error) {
	page, err := b.players.Page(ctx, b.view(board), engine.PageQuery(q))
	return Page{Entries: b.entries(board, page.Entries), HasPrevious: page.HasPrevious, HasNext: page.HasNext, Size: page.Size, board: board}, err
}
