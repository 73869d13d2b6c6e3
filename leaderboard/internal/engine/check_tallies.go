package engine

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// checkTallies tests the counts of a [Tally]. They must always add up to their
// board's size. They are compared with the database's counts only if no batch was
// applied during the check.
func (c *checker) checkTallies(ctx context.Context) error {
	if c.family.Tally == nil || len(c.differences) > 0 {
		return nil
	}
	if err := c.awaitProjector(ctx); err != nil {
		return err
	}
	fetch := command{"HGETALL", c.key(talliesKey)}
	replies, err := c.inspectChecked(ctx, fetch)
	if err != nil {
		return err
	}
	var boards []string
	for _, field := range slices.AppendSeq(membersIn(replies.at(0)), maps.Keys(c.tallies)) {
		boards = append(boards, field[:max(0, strings.LastIndex(field, ":"))])
	}

	for _, board := range distinct(boards) {
		replies, err := c.inspectChecked(ctx, fetch, command{"ZCARD", c.key(board)})
		if err != nil {
			return err
		}
		if c.readable(board) {
			c.compareTallies(board, replies.at(0), replies.at(1).int())
		}
	}
	return nil
}

func (c *checker) compareTallies(board string, stored reply, size int) {
	counts := map[string]int{}
	for field := range c.tallies {
		counts[field] = 0
	}
	for i, field := range membersIn(stored) {
		counts[field] = stored.at(2*i + 1).int()
	}
	exact, total := c.quiet && c.periods == c.family.periodsAt(c.now()), 0
	for field, count := range counts {
		group, ours := strings.CutPrefix(field, board+":")
		if !ours || strings.Contains(group, ":") {
			continue
		}
		if total += count; exact && count != c.tallies[field] {
			c.differences = append(c.differences, fmt.Sprintf("%s counts %d %s, and should count %d", board, count, c.family.Tally.Describe(group), c.tallies[field]))
		}
	}
	if total != size {
		c.differences = append(c.differences, fmt.Sprintf("%s has %d rows, and its counts add up to %d", board, size, total))
	}
}
