package leaderboard

import (
	"context"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
)

// changesTo returns the commands that bring a generation in line with standings.
func (p *projector) changesTo(ctx context.Context, generation int64, standings standingsByPlayer) ([]command, error) {
	if generation == 0 || len(standings) == 0 {
		return nil, nil
	}
	ids := slices.Collect(maps.Keys(standings))
	replies, err := p.inspectOwn(ctx,
		forPlayers("HMGET", p.keys.in(generation, rowsKey), ids),
		command{"HGETALL", p.keys.in(generation, gradesKey)})
	if err != nil {
		return nil, err
	}
	stored, tallies := replies.at(0), replies.at(1)

	d := diff{commands: map[target]command{}, tallies: map[string]int{}}
	for i, id := range ids {
		d.move(id, row(stored.at(i).text()), standings[id])
	}
	for i := 0; i < tallies.len(); i += 2 {
		if field := tallies.at(i).text(); d.tallies[field] != 0 {
			d.tallies[field] += tallies.at(i + 1).int()
			if d.tallies[field] == 0 {
				d.add("HDEL", gradesKey, field)
			}
		}
	}
	for field, count := range d.tallies {
		if count != 0 {
			d.add("HSET", gradesKey, field, count)
		}
	}

	commands := make([]command, 0, len(d.commands))
	for t, c := range d.commands {
		c[0], c[1] = t.verb, p.keys.in(generation, t.key)
		commands = append(commands, c)
	}
	return commands, nil
}

// diff gathers a batch's changes into one command for each verb and key. No
// two of them touch the same member of a key, so their order does not matter.
type diff struct {
	commands map[target]command
	// tallies holds the change in each field of the grades hash.
	tallies map[string]int
}

// A target is what a command does, and to which key of the generation.
type target struct{ verb, key string }

func (d diff) add(verb, key string, args ...any) {
	t := target{verb, key}
	c, ok := d.commands[t]
	if !ok {
		c = make(command, 2, 3+len(args))
		if t == (target{"ZADD", looksKey}) {
			// LT only ever moves a look earlier. Each new result would move it
			// later, and one needless look costs less than a move for every result.
			c = append(c, "LT")
		}
	}
	d.commands[t] = append(c, args...)
}

// move takes a player from where the stored row says they are to where they stand.
func (d diff) move(id domain.PlayerID, stored row, s domain.Standings) {
	var player any = member(id)
	wanted := newRow(s)
	boards := wanted.boards()
	for i, place := range s.Places {
		d.add("ZADD", boards[i], formatScore(place.Score), player)
	}
	if s.Until.IsZero() {
		d.add("ZREM", looksKey, player)
	} else {
		d.add("ZADD", looksKey, s.Until.UnixMicro(), player)
	}
	if wanted == stored {
		return
	}

	if wanted == "" {
		d.add("HDEL", rowsKey, player)
	} else {
		d.add("HSET", rowsKey, player, string(wanted))
	}
	for _, board := range stored.boards() {
		if !slices.Contains(boards, board) {
			d.add("ZREM", board, player)
		}
	}
	if field, ok := stored.gradeTally(); ok {
		d.tallies[field]--
	}
	if field, ok := wanted.gradeTally(); ok {
		d.tallies[field]++
	}
}

// forPlayers returns a command that takes a key and then members.
func forPlayers(verb, key string, ids []domain.PlayerID) command {
	c := append(make(command, 0, 2+len(ids)), verb, key)
	for _, id := range ids {
		c = append(c, member(id))
	}
	return c
}
