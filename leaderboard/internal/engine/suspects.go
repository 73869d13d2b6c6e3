package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"
)

// A suspect is a member who seemed misplaced. One is reported after being found
// misplaced twice while their standings in the database did not change, since once
// could be a change that was made and undone between two loads. A suspect whose
// standings change in every attempt is not reported: the projector is rewriting
// them all the time.
const (
	strikes         = 2
	confirmAttempts = 6
)

// suspect notes members for [checker.confirm], with boards that they may have strayed onto.
func (c *checker) suspect(ctx context.Context, members []string, boards ...string) error {
	for _, member := range members {
		c.suspects[member] = append(c.suspects[member], boards...)
	}
	if len(c.suspects) < checkPage {
		return nil
	}
	return c.confirm(ctx)
}

// suspectListed is [checker.suspect] for those members whose listings list the wrong boards.
func (c *checker) suspectListed(ctx context.Context, members []string, wrong func(listed map[string]float64) bool, boards ...string) error {
	if len(members) == 0 {
		return nil
	}
	replies, err := c.inspectChecked(ctx, c.keys.fetchListings(c.began.live, members)...)
	if err != nil {
		return err
	}
	var strays []string
	for i, member := range members {
		if wrong(c.family.listed(listingAt(replies, i))) {
			strays = append(strays, member)
		}
	}
	return c.suspect(ctx, strays, boards...)
}

// confirm reports the suspects who really are misplaced, and then forgets all suspects.
func (c *checker) confirm(ctx context.Context) error {
	defer clear(c.suspects)
	if len(c.differences) >= MaxDifferences {
		return nil
	}
	struck := map[string]int{}
	for attempt := 0; attempt < confirmAttempts && len(c.suspects) > 0; attempt++ {
		members := slices.Collect(maps.Keys(c.suspects))
		before, err := load(ctx, c.db.Source(), members)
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
		after, err := load(ctx, c.db.Source(), members)
		if err != nil {
			return err
		}

		for _, member := range members {
			fault, misplaced := faults[member]
			if misplaced && before[member].Row == after[member].Row && slices.Equal(before[member].Standings, after[member].Standings) {
				struck[member]++
			}
			if struck[member] == strikes {
				c.differences = append(c.differences, c.family.Describe(member)+" "+fault)
			}
			if !misplaced || struck[member] == strikes {
				delete(c.suspects, member)
			}
		}
	}
	return nil
}

// compare reads the copy at one instant, and describes a fault of each subject whom it has wrong.
func (c *checker) compare(ctx context.Context, all subjects) (map[string]string, error) {
	members := slices.Collect(maps.Keys(all))
	sought := map[string][]string{dueKey: members}
	for member, s := range all {
		for _, on := range s.Standings {
			sought[on.Board] = append(sought[on.Board], member)
		}
		for _, board := range c.suspects[member] {
			sought[board] = append(sought[board], member)
		}
	}
	sets := slices.Collect(maps.Keys(sought))
	commands := append(c.keys.fetchListings(c.began.live, members), c.keys.fetchHorizon(c.began.live))
	first := len(commands)
	for _, set := range sets {
		commands = append(commands, forMembers("ZMSCORE", c.key(set), sought[set]))
	}
	replies, err := c.inspectChecked(ctx, commands...)
	if err != nil {
		return nil, err
	}

	scores := make(map[string]map[string]float64, len(members))
	for _, member := range members {
		scores[member] = map[string]float64{}
	}
	for i, set := range sets {
		for j, member := range sought[set] {
			if score, ok := replies.at(first + i).at(j).score(); ok {
				scores[member][set] = c.family.kindOf(set).signed(score)
			}
		}
	}
	faults, horizon := map[string]string{}, time.UnixMicro(replies.at(first-1).int64()).Add(-day) // Clocks differ.
	for i, member := range members {
		if fault := c.fault(all[member], listingAt(replies, i), scores[member], horizon); fault != "" {
			faults[member] = fault
		}
	}
	return faults, nil
}

// fault describes how a member's listing, and scores by sorted set, differ from s.
// The due set must have the member if they fall due before the horizon.
func (c *checker) fault(s Subject, stored listing, scores map[string]float64, horizon time.Time) string {
	wanted, listed := map[string]bool{}, c.family.listed(stored)
	for _, on := range s.Standings {
		wanted[on.Board] = true
		score, present := scores[on.Board]
		listedScore, isListed := listed[on.Board]
		switch {
		case !present:
			return "is missing from " + on.Board
		case score != on.Score:
			return fmt.Sprintf("has %v on %s, and should have %v", score, on.Board, on.Score)
		case !on.OfPart && !isListed:
			return "has a row that leaves out " + on.Board
		case !on.OfPart && listedScore != score:
			return fmt.Sprintf("has a row with %v for %s, and should have %v", listedScore, on.Board, score)
		}
	}
	for _, board := range distinct(slices.AppendSeq(slices.Collect(maps.Keys(listed)), maps.Keys(scores))) {
		if !wanted[board] && c.readable(board) {
			return "is on " + board + ", and should not be"
		}
	}
	if len(wanted) == 0 {
		return ""
	}
	if shown, _ := splitRow(stored.row); shown != s.Row {
		return fmt.Sprintf("is shown as %q, and should be %q", shown, s.Row)
	}
	dueAt, planned := scores[dueKey]
	if !stored.dueBy(s.DueAt) || s.DueAt.Before(horizon) && !s.DueAt.IsZero() && (!planned || dueAt > float64(s.DueAt.UnixMicro())) {
		return "would not fall due by " + s.DueAt.Format(time.RFC3339)
	}
	return ""
}
