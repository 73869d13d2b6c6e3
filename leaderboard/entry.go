package leaderboard

import (
	"cmp"
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

const (
	maxRadius = 50
	maxAmong  = 500
)

// Entry is one row of a board.
type Entry struct {
	Player domain.PlayerID
	// Rank is shared by equal scores: 1, 2, 2, 4.
	Rank  int
	Score float64
	// Percentile is the share of the board with a lower score, from 0 to 100.
	Percentile float64
	Pseudonym  string
	// Country and Club are empty unless the player chose one.
	Country, Club string
	// Badge is zero except on a pilots' board.
	Badge racing.Grade
	// Tier is zero on a pilots' board.
	Tier quiz.Tier
}

// Entry returns a player's row, or nil if the player is not on the board.
func (b *Boards) Entry(ctx context.Context, board domain.Board, player domain.PlayerID) (*Entry, error) {
	entries, err := b.Around(ctx, board, player, 0)
	if len(entries) == 0 {
		return nil, err
	}
	return &entries[0], nil
}

// Around returns a player's row and up to radius rows on each side of it, or
// nothing if the player is not on the board.
func (b *Boards) Around(ctx context.Context, board domain.Board, player domain.PlayerID, radius int) ([]Entry, error) {
	if err := checkRows("radius", radius, maxRadius); err != nil {
		return nil, err
	}
	page, err := b.window(ctx, board, "around", radius, member(player))
	return page.Entries, err
}

// Among returns the rows of those players who are on the board, in its order.
func (b *Boards) Among(ctx context.Context, board domain.Board, players []domain.PlayerID) ([]Entry, error) {
	if err := domain.CheckCount("players", len(players), maxAmong, "players"); err != nil {
		return nil, err
	}
	if len(players) == 0 {
		return nil, b.Ready()
	}
	args := b.boardArgs(board)
	for _, id := range distinct(players) {
		args = append(args, member(id))
	}
	r, err := b.read(ctx, amongScript, args...)
	if err != nil {
		return nil, err
	}
	v, found := b.newView(board, r), r.at(2)
	entries := make([]Entry, found.len())
	for i := range entries {
		e := found.at(i)
		entries[i] = v.entry(e.at(0), e.at(1), e.at(2))
		v.rank(&entries[i], e.at(3).int(), e.at(4).int(), e.at(5).int())
	}
	slices.SortFunc(entries, func(x, y Entry) int {
		return cmp.Or(cmp.Compare(y.Score, x.Score), cmp.Compare(y.Player, x.Player))
	})
	return entries, nil
}

// boardArgs returns the arguments that window.lua and among.lua begin with.
func (b *Boards) boardArgs(board domain.Board) []any {
	whole := ""
	if board.Kind == domain.BoardPilots && board.Filter != "" {
		whole = board.Whole().Key()
	}
	return []any{board.Key(), whole}
}

// view is what one read learned about a board as a whole.
type view struct {
	rules *domain.Rules
	board domain.Board
	size  int
}

func (b *Boards) newView(board domain.Board, r reply) view {
	return view{rules: &b.rules, board: board, size: r.at(1).int()}
}

func (v view) entry(player, score, stored reply) Entry {
	fields := row(stored.text()).fields()
	e := Entry{Player: playerOf(player.text()), Pseudonym: fields.Pseudonym, Country: fields.Country, Club: fields.Club}
	e.Score, _ = score.score()
	switch v.board.Kind {
	case domain.BoardPilots:
		e.Badge = fields.EarnedGrade
	case domain.BoardQuiz:
		e.Tier = v.rules.Quiz.Tier(quiz.Rating{Value: e.Score, Answers: v.rules.Quiz.ProvisionalAnswers})
	case domain.BoardMonthlyGain:
		e.Tier = fields.Tier
	}
	return e
}

// rank completes an entry, given how many rows have higher and lower scores. A
// pilot's badge depends on the rank on the whole board, which is wholeRank if
// this board is only a part of that.
func (v view) rank(e *Entry, above, below, wholeRank int) {
	e.Rank = above + 1
	e.Percentile = 100 * float64(below) / float64(v.size)
	if v.board.Filter == "" {
		wholeRank = e.Rank
	}
	if v.board.Kind == domain.BoardPilots {
		e.Badge = v.rules.Racing.Badge(e.Badge, wholeRank)
	}
}

func checkRows(field string, rows, limit int) error {
	if rows < 0 {
		return domain.Invalid(field, "a number of rows cannot be negative")
	}
	return domain.CheckCount(field, rows, limit, "rows")
}

func distinct(players []domain.PlayerID) []domain.PlayerID {
	return slices.Compact(slices.Sorted(slices.Values(players)))
}
