package graph

import (
	"bytes"
	"context"

	"github.com/pitboard/pitboard/domain/board"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
	"github.com/pitboard/pitboard/leaderboard"
)

// This file reads the rows at one player or creature, which every phone does. A malformed
// player id becomes 0. No board lists that id, so the result is the same as for
// any player who is not on the board.

const defaultRadius = 5

// A window is the rows of a board within some radius of a player or a creature.
type window struct {
	board  board.Board
	radius int
	closed bool
}

// windows reads those of one family. It gathers the reads of the same window, whoever is at its middle.
type windows[Row any] struct {
	rows  rowType[Row]
	reads *execution.Gatherer[window, string, []*Row]
}

func playerWindows(boards *leaderboard.Boards) windows[model.BoardEntry] {
	return newWindows(playerRows, boards.Players, playerOrNobody, boardEntryModel)
}

func creatureWindows(boards *leaderboard.Boards) windows[model.CreatureBoardEntry] {
	return newWindows(creatureRows, boards.Creatures, func(id string) string { return id }, creatureEntryModel)
}

func newWindows[ID, Entry, Row any](rows rowType[Row], ranking func(board.Board) leaderboard.Ranking[ID, Entry], id func(string) ID, row func(Entry) *Row) windows[Row] {
	return windows[Row]{rows, execution.NewGatherer(func(ctx context.Context, w window, ids []string) ([][]*Row, error) {
		if w.closed {
			return make([][]*Row, len(ids)), nil
		}
		found, err := ranking(w.board).Around(ctx, slice.Map(ids, id), w.radius)
		return slice.Map(found, func(entries []Entry) []*Row { return slice.Map(entries, row) }), err
	})}
}

func (r boardResolver) Entry(ctx context.Context, b *model.Board, player string) (*model.BoardEntry, error) {
	return r.playerWindows.entry(ctx, window{board: b.Ranking, closed: !b.Open}, player)
}

func (r boardResolver) Around(ctx context.Context, b *model.Board, player string, radius *int32) ([]*model.BoardEntry, error) {
	return r.playerWindows.around(ctx, window{board: b.Ranking, closed: !b.Open}, player, radius)
}

func (r creatureBoardResolver) Entry(ctx context.Context, b *model.CreatureBoard, creature string) (*model.CreatureBoardEntry, error) {
	return r.creatureWindows.entry(ctx, window{board: b.Ranking}, creature)
}

func (r creatureBoardResolver) Around(ctx context.Context, b *model.CreatureBoard, creature string, radius *int32) ([]*model.CreatureBoardEntry, error) {
	return r.creatureWindows.around(ctx, window{board: b.Ranking}, creature, radius)
}

func (ws windows[Row]) entry(ctx context.Context, w window, id string) (*Row, error) {
	rows, err := ws.read(ctx, w, id, (*layout[Row]).writeOnly)
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

func (ws windows[Row]) around(ctx context.Context, w window, id string, radius *int32) ([]*Row, error) {
	w.radius = int(valueOr(radius, defaultRadius))
	return ws.read(ctx, w, id, (*layout[Row]).writeList)
}

// read returns the rows around an id. If the field is a blank, it has write fill that in for all of its ids instead.
func (ws windows[Row]) read(ctx context.Context, w window, id string, write func(*layout[Row], *bytes.Buffer, []*Row)) ([]*Row, error) {
	ids, get, blank := []string{id}, ws.reads.Get, execution.BlankOf(ctx)
	if blank != nil {
		ids, get = blank.Players, ws.reads.Now // They have been gathered already.
	}
	found, err := get(ctx, w, ids...)
	switch {
	case err != nil:
		return nil, err
	case blank == nil:
		return found[0], nil
	}
	layout := ws.rows.layout(ctx) // The rows of a blank have only flat fields.
	blank.Fields = (2*w.radius + 1) * len(layout.cells)
	blank.Write = func(json *bytes.Buffer, i int) { write(layout, json, found[i]) }
	return nil, nil
}

func (r *resolver) touched(player string) (touched <-chan struct{}, stop func()) {
	return r.boards.Touched(playerOrNobody(player))
}
