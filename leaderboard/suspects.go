package leaderboard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
)

const (
	// A suspect is a player who seemed misplaced. One is reported after being
	// found misplaced twice while their standings in the database did not change,
	// since once could be a change that was made and undone between two loads.
	// A suspect whose standings change in every attempt is not reported: the
	// projector is rewriting them all the time.
	strikes         = 2
	confirmAttempts = 6

	projectorPatience = 30 * time.Second
)

// suspect notes players for [checker.confirm], with boards that they may have
// strayed onto.
func (c *checker) suspect(ctx context.Context, players []domain.PlayerID, boards ...string) error {
	for _, id := range players {
		c.suspects[id] = append(c.suspects[id], boards...)
	}
	if len(c.suspects) < scanShare {
		return nil
	}
	return c.confirm(ctx)
}

// confirm reports the suspects who really are misplaced, and then forgets all suspects.
func (c *checker) confirm(ctx context.Context) error {
	defer clear(c.suspects)
	if len(c.differences) >= maxDifferences {
		return nil
	}
	struck := map[domain.PlayerID]int{}
	for attempt := 0; attempt < confirmAttempts && len(c.suspects) > 0; attempt++ {
		ids := slices.Collect(maps.Keys(c.suspects))
		before, err := c.standingsOf(ctx, c.db, ids)
		if err != nil {
			return err
		}
		if err := c.awaitProjector(ctx); err != nil {
			return err
		}
		faults, err := c.compare(ctx, before)
		if err != nil {
			return err
		}
		after, err := c.standingsOf(ctx, c.db, ids)
		if err != nil {
			return err
		}

		for _, id := range ids {
			fault, misplaced := faults[id]
			if misplaced && before[id].Row == after[id].Row && slices.Equal(before[id].Places, after[id].Places) {
				struck[id]++
			}
			if struck[id] == strikes {
				c.differences = append(c.differences, fmt.Sprintf("player %v %s", id, fault))
			}
			if !misplaced || struck[id] == strikes {
				delete(c.suspects, id)
			}
		}
	}
	return nil
}

// compare reads the copy at one instant, and describes a fault of each player
// who is not where standings say.
func (c *checker) compare(ctx context.Context, standings standingsByPlayer) (map[domain.PlayerID]string, error) {
	ids := slices.Collect(maps.Keys(standings))
	sought := map[string][]domain.PlayerID{looksKey: ids}
	for id, s := range standings {
		for _, board := range slices.Concat(newRow(s).boards(), c.suspects[id]) {
			sought[board] = append(sought[board], id)
		}
	}
	sets := slices.Collect(maps.Keys(sought))
	commands := []command{forPlayers("HMGET", c.key(rowsKey), ids)}
	for _, set := range sets {
		commands = append(commands, forPlayers("ZMSCORE", c.key(set), sought[set]))
	}
	replies, err := c.inspectChecked(ctx, commands...)
	if err != nil {
		return nil, err
	}

	scores := make(map[domain.PlayerID]map[string]float64, len(ids))
	for _, id := range ids {
		scores[id] = map[string]float64{}
	}
	for i, set := range sets {
		for j, id := range sought[set] {
			if score, ok := replies.at(1 + i).at(j).score(); ok {
				scores[id][set] = score
			}
		}
	}
	faults := map[domain.PlayerID]string{}
	for i, id := range ids {
		if fault := c.fault(standings[id], row(replies.at(0).at(i).text()), scores[id]); fault != "" {
			faults[id] = fault
		}
	}
	return faults, nil
}

// fault describes how a player's row, and scores by sorted set, differ from s.
func (c *checker) fault(s domain.Standings, stored row, scores map[string]float64) string {
	wanted, listed := newRow(s).boards(), stored.boards()
	for i, board := range wanted {
		score, present := scores[board]
		switch {
		case !present:
			return "is missing from " + board
		case score != s.Places[i].Score:
			return fmt.Sprintf("has %v on %s, and should have %v", score, board, s.Places[i].Score)
		case !slices.Contains(listed, board):
			return "has a row that leaves out " + board
		}
	}
	for _, board := range slices.AppendSeq(listed, maps.Keys(scores)) {
		if c.readable(board) && !slices.Contains(wanted, board) {
			return "is on " + board + ", and should not be"
		}
	}
	if len(wanted) > 0 && stored.fields() != s.Row {
		return fmt.Sprintf("is shown as %#v, and should be %#v", stored.fields(), s.Row)
	}
	if look, planned := scores[looksKey]; !s.Until.IsZero() && (!planned || look > float64(s.Until.UnixMicro())) {
		return "would not be looked at again by " + s.Until.Format(time.RFC3339)
	}
	return ""
}

// awaitProjector waits until the copy holds every write made before the call, and
// the projector has taken every look that was due by then.
func (b *Boards) awaitProjector(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, projectorPatience)
	defer cancel()
	now := b.now().UnixMicro()
	start, err := b.db.Progress(ctx)
	for progress := start; err == nil; progress, err = b.db.Progress(ctx) {
		if progress.covers(start.Newest) {
			b.noteBatch(progress.Batch)
			if b.hasLookedUntil(ctx, now) {
				return nil
			}
		}
		if !pause(ctx, batchInterval) {
			return unavailable(errBehind)
		}
	}
	return err
}

// hasLookedUntil reports whether the copy is served, and no look due by a time
// in Unix microseconds is still to be taken.
func (b *Boards) hasLookedUntil(ctx context.Context, until int64) bool {
	s, _, err := b.inspectCurrent(ctx)
	if err != nil || b.Ready() != nil {
		return false
	}
	_, due, err := b.inspect(ctx, command{"ZCOUNT", b.keys.in(s.live, looksKey), "-inf", until})
	return err == nil && due.at(0).int() == 0
}
