package faults_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

// hideGrace is how long after a hide a board that lists the player may still arrive. The promise
// is a second, which a test cannot hold a loaded machine to; an outage here lasts longer than this.
const hideGrace = 5 * time.Second

var kinds = []string{"PILOTS", "QUIZ"}

func boardSelection(kind string) string {
	return `{ board(board: {kind: ` + kind + `}) { entries { nodes { rank score playerId } } } }`
}

type row struct {
	Rank     int
	Score    float64
	PlayerID string
}

type board struct {
	Entries struct{ Nodes []row }
}

func (b board) scores() map[string]float64 {
	scores := map[string]float64{}
	for _, r := range b.Entries.Nodes {
		scores[r.PlayerID] = r.Score
	}
	return scores
}

// members lists those who are on a kind of board until they hide.
func (l *league) members(kind string) []string {
	if kind == "QUIZ" {
		return l.quizzers()
	}
	return slices.Concat(l.regulars, l.leavers)
}

// A viewer judges each board that one client of one node is sent.
type viewer struct {
	league *league
	node   *node
	kind   string

	mu     sync.Mutex
	seen   int
	scores map[string]float64 // of the last board
}

func (v *viewer) last() (seen int, scores map[string]float64) {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.seen, v.scores
}

func (v *viewer) see(b board) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	scores := b.scores()
	err := errors.Join(v.wantWhole(b, scores), v.wantNoHidden(scores), v.wantNoOlder(scores))
	v.seen, v.scores = v.seen+1, scores
	return err
}

func (v *viewer) wantWhole(b board, scores map[string]float64) error {
	rows := b.Entries.Nodes
	if len(rows) != len(scores) {
		return fmt.Errorf("a board has %d rows of %d players", len(rows), len(scores))
	}
	for i, r := range rows {
		ahead := slices.IndexFunc(rows, func(other row) bool { return other.Score <= r.Score })
		if r.Rank != ahead+1 || i > 0 && rows[i-1].Score < r.Score {
			return fmt.Errorf("row %d is out of order or wrongly ranked in %v", i, rows)
		}
	}
	for _, player := range v.league.members(v.kind) {
		_, listed := scores[player]
		if _, hiding := v.league.ledger.hiding(player); !listed && !hiding {
			return fmt.Errorf("a partial board of %d rows lacks %s", len(rows), player)
		}
	}
	return nil
}

func (v *viewer) wantNoHidden(scores map[string]float64) error {
	// A node that was paused may finish sending what it read before.
	if time.Since(time.Unix(0, v.node.awakeSince.Load())) < hideGrace {
		return nil
	}
	for player := range scores {
		if at, _ := v.league.ledger.hiding(player); !at.IsZero() && time.Since(at) > hideGrace {
			return fmt.Errorf("%s is listed %s after hiding", player, time.Since(at))
		}
	}
	return nil
}

func (v *viewer) wantNoOlder(scores map[string]float64) error {
	for player, score := range scores {
		before, listed := v.scores[player]
		if v.seen > 0 && !listed {
			return fmt.Errorf("%s is back after leaving", player)
		}
		if v.kind == "QUIZ" && score < before {
			return fmt.Errorf("an older board has %s back from %v at %v", player, before, score)
		}
	}
	return nil
}
