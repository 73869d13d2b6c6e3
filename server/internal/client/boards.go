package client

import "context"

// A BoardCheck is the outcome of comparing every board with the record.
type BoardCheck struct {
	Players     int
	Differences []string
}

// CheckBoards compares every board with the record.
func (c *Client) CheckBoards(ctx context.Context) (BoardCheck, error) {
	var data struct{ CheckBoards BoardCheck }
	err := c.Do(ctx, `query CheckBoards { checkBoards { players differences } }`, nil, &data)
	return data.CheckBoards, err
}

// RebuildBoards builds the boards anew, and returns the number of players read
// once the new copy serves.
func (c *Client) RebuildBoards(ctx context.Context) (players int, err error) {
	var data struct{ RebuildBoards struct{ Players int } }
	err = c.Do(ctx, `mutation RebuildBoards { rebuildBoards { players } }`, nil, &data)
	return data.RebuildBoards.Players, err
}

// TopPilots returns the ids of the first n players on the pilots' board.
func (c *Client) TopPilots(ctx context.Context, n int) ([]string, error) {
	var data struct {
		Board struct {
			Entries struct{ Nodes []struct{ PlayerID string } }
		}
	}
	err := c.Do(ctx, `query TopPilots($n: Int!) {
		board(board: {kind: PILOTS}) { entries(first: $n) { nodes { playerId } } }
	}`, Vars{"n": n}, &data)
	var ids []string
	for _, row := range data.Board.Entries.Nodes {
		ids = append(ids, row.PlayerID)
	}
	return ids, err
}
