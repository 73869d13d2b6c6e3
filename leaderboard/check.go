package leaderboard

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// maxDifferences is the number of differences at which a check stops.
const maxDifferences = 100

// Report is the outcome of [Boards.Check].
type Report struct {
	// Players is the number of players who belong on a board.
	Players int
	// Differences describes where the copy is wrong, up to 100 faults.
	Differences []string
}

// Check compares every board with the database, both ways. It can run under
// load: a player who seems misplaced is reported only if that lasts after the
// projector has caught up.
func (b *Boards) Check(ctx context.Context) (Report, error) {
	for {
		report, err := b.checkOnce(ctx)
		if !errors.Is(err, errSwapped) {
			return report, err
		}
	}
}

var errSwapped = errors.New("another generation went live during the check")

// checker is one check of one generation.
type checker struct {
	*Boards
	// began is the state that the check began in.
	began state
	// quiet stays true while no batch is applied.
	quiet bool
	// belong lists, in order, the players who belong on a board.
	belong []domain.PlayerID
	// grades counts the pilots among them.
	grades map[racing.Grade]int
	// suspects holds the players who seemed misplaced, with any boards on which
	// they were found although their row does not list them.
	suspects    map[domain.PlayerID][]string
	differences []string
}

func (b *Boards) checkOnce(ctx context.Context) (Report, error) {
	if err := b.awaitProjector(ctx); err != nil {
		return Report{}, err
	}
	c := checker{Boards: b, quiet: true, grades: map[racing.Grade]int{}, suspects: map[domain.PlayerID][]string{}}
	var err error
	if c.began, _, err = b.inspect(ctx); err != nil {
		return Report{}, unavailable(err)
	}
	pilots := b.rules.PilotsBoard(b.now())
	for _, pass := range []func(context.Context) error{c.checkPlayers, c.checkRows, c.checkBoards, c.confirm} {
		if err := pass(ctx); err != nil {
			return Report{}, err
		}
	}
	if len(c.differences) == 0 {
		if err := c.checkGrades(ctx, pilots); err != nil {
			return Report{}, err
		}
	}
	slices.Sort(c.differences)
	return Report{Players: len(c.belong), Differences: c.differences[:min(len(c.differences), maxDifferences)]}, nil
}

// inspectChecked is [Boards.inspectCurrent], and also fails if the generation
// being checked is no longer the live one.
func (c *checker) inspectChecked(ctx context.Context, commands ...command) (reply, error) {
	s, replies, err := c.inspectCurrent(ctx, commands...)
	if err != nil {
		return reply{}, unavailable(err)
	}
	if s.live != c.began.live {
		return reply{}, errSwapped
	}
	c.quiet = c.quiet && s.batch == c.began.batch
	return replies, nil
}

func (c *checker) key(name string) string {
	return c.keys.in(c.began.live, name)
}

// checkPlayers finds players whom the copy lacks or misplaces.
func (c *checker) checkPlayers(ctx context.Context) error {
	for after := domain.PlayerID(0); ; {
		players, err := c.db.PlayersAfter(ctx, after, scanShare)
		if err != nil || len(players) == 0 {
			return err
		}
		after = players[len(players)-1].ID
		standings := make(standingsByPlayer, len(players))
		c.addStandings(standings, players)
		for _, player := range players {
			if s := standings[player.ID]; len(s.Places) > 0 {
				c.belong = append(c.belong, player.ID)
				if _, isPilot := newRow(s).gradeTally(); isPilot {
					c.grades[s.Row.EarnedGrade]++
				}
			}
		}
		faults, err := c.compare(ctx, standings)
		if err != nil {
			return err
		}
		if err := c.suspect(ctx, slices.Collect(maps.Keys(faults))); err != nil {
			return err
		}
	}
}

// checkRows finds rows of players whom the database does not know.
func (c *checker) checkRows(ctx context.Context) error {
	return c.scan(ctx, command{"HSCAN", c.key(rowsKey)}, nil, func(rows reply) error {
		var strays []domain.PlayerID
		for i := 0; i < rows.len(); i += 2 {
			id := playerOf(rows.at(i).text())
			_, belongs := slices.BinarySearch(c.belong, id)
			if !belongs && slices.ContainsFunc(row(rows.at(i+1).text()).boards(), c.readable) {
				strays = append(strays, id)
			}
		}
		return c.suspect(ctx, strays)
	})
}

// checkBoards finds players on boards that their rows do not list.
func (c *checker) checkBoards(ctx context.Context) error {
	return c.scan(ctx, command{"SCAN"}, command{"MATCH", c.key("*")}, func(keys reply) error {
		for i := range keys.len() {
			if _, board, _ := c.keys.split(keys.at(i).text()); c.readable(board) {
				if err := c.checkBoard(ctx, board); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (c *checker) checkBoard(ctx context.Context, board string) error {
	return c.scan(ctx, command{"ZSCAN", c.key(board)}, nil, func(scored reply) error {
		ids := make([]domain.PlayerID, scored.len()/2)
		for i := range ids {
			ids[i] = playerOf(scored.at(2 * i).text())
		}
		replies, err := c.inspectChecked(ctx, forPlayers("HMGET", c.key(rowsKey), ids))
		if err != nil {
			return err
		}
		var strays []domain.PlayerID
		for i, id := range ids {
			if !slices.Contains(row(replies.at(0).at(i).text()).boards(), board) {
				strays = append(strays, id)
			}
		}
		return c.suspect(ctx, strays, board)
	})
}

// checkGrades tests the tallies behind [Boards.GradeShares]. They must always
// add up to the board's size. They are compared with the database's counts only if
// no batch was applied during the check.
func (c *checker) checkGrades(ctx context.Context, pilots domain.Board) error {
	size, counts, err := c.gradeCounts(ctx, pilots)
	if err != nil {
		return err
	}
	if err := c.awaitProjector(ctx); err != nil {
		return err
	}
	if _, err := c.inspectChecked(ctx); err != nil {
		return err
	}
	exact, total := c.quiet && pilots == c.rules.PilotsBoard(c.now()), 0
	for grade, count := range counts {
		total += count
		if exact && count != c.grades[grade] {
			c.differences = append(c.differences, fmt.Sprintf("%s counts %d pilots of grade %v, and should count %d", pilots.Key(), count, grade, c.grades[grade]))
		}
	}
	if total != size {
		c.differences = append(c.differences, fmt.Sprintf("%s has %d pilots, and its grades add up to %d", pilots.Key(), size, total))
	}
	return nil
}

// scan runs one of the SCAN commands to its end, and visits what each call finds.
func (c *checker) scan(ctx context.Context, head, options command, visit func(found reply) error) error {
	for cursor := "0"; ; {
		replies, err := c.inspectChecked(ctx, slices.Concat(head, command{cursor, "COUNT", scanShare}, options))
		if err != nil {
			return err
		}
		if found := replies.at(0).at(1); found.len() > 0 {
			if err := visit(found); err != nil {
				return err
			}
		}
		if cursor = replies.at(0).at(0).text(); cursor == "0" {
			return nil
		}
	}
}

// readable reports whether key names a board that can still be read.
func (c *checker) readable(key string) bool {
	board, ok := domain.ParseBoardKey(key)
	return ok && !c.rules.BoardEnded(board, c.now())
}
