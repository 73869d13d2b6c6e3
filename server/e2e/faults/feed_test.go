package faults_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
)

// A feedReader follows a league's feed from its start and through all its faults.
// After a break it goes to the other node, and resumes from its cursor.
type feedReader struct {
	turns int

	mu     sync.Mutex
	cursor string
	// tallies counts races and rounds, and sequences holds the last change read, by player.
	tallies   map[string]tally
	sequences map[string]int
}

type feedItem struct {
	Cursor, Kind, PlayerID string
	Changes                []struct {
		PlayerID string
		Sequence int
	}
}

func (f *feedReader) follow(ctx context.Context, nodes [2]*node) error {
	const fields = `{ cursor kind playerId changes { playerId sequence } }`
	f.turns++
	n := nodes[f.turns%len(nodes)]
	if f.cursor == "" {
		var data struct{ Feed struct{ Nodes []feedItem } }
		if err := n.do(ctx, serviceKey, `{ feed(first: 1) { nodes `+fields+` } }`, nil, &data); err != nil {
			return unlessUnavailable(err)
		}
		return f.read(data.Feed.Nodes[0])
	}
	query := fmt.Sprintf(`subscription { feed(after: %q) %s }`, f.cursor, fields)
	return unlessUnavailable(n.subscribeAs(ctx, vars{"Authorization": "Bearer " + serviceKey}, query, func(r reply) error {
		var data struct{ Feed feedItem }
		if err := r.decode(&data); err != nil {
			return err
		}
		return f.read(data.Feed)
	}))
}

func (f *feedReader) read(item feedItem) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.cursor == "" {
		f.tallies, f.sequences = map[string]tally{}, map[string]int{}
	}
	f.cursor = item.Cursor
	for i, change := range item.Changes {
		if last := f.sequences[change.PlayerID]; change.Sequence <= last {
			return fmt.Errorf("item %+v follows change %d", item, last)
		}
		t := f.tallies[change.PlayerID]
		if item.Kind == "RACE_FINISHED" {
			t.races++
		} else if i == 0 {
			t.rounds++
		}
		f.tallies[change.PlayerID], f.sequences[change.PlayerID] = t, change.Sequence
	}
	return nil
}

// checkFeed wants the feed's reader to have been sent every race and round that was acknowledged.
func (l *league) checkFeed(t *testing.T) {
	program.Eventually(t, "the feed's reader to catch up", func() error {
		l.feed.mu.Lock()
		defer l.feed.mu.Unlock()
		for _, player := range l.members("PILOTS") {
			if got, want := l.feed.tallies[player], l.ledger.tally(player); got.races != want.races || got.rounds != want.rounds {
				return fmt.Errorf("it has %+v of %s, and %+v were acknowledged", got, player, want)
			}
		}
		return nil
	})
}
