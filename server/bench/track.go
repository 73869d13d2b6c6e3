package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	trackBoard     = `creatureBoard(board: {kind: TRACK_TIMES, track: \"dunes\"})`
	creatureFields = "rank score creatureId name class"
	// pilotFields are as many as a creature's row has.
	pilotFields = "rank score playerId pseudonym grade"
)

// trackSpeed compares reads of one track's board with the same reads of the pilots' board.
func (l *league) trackSpeed(ctx context.Context, creatures int) error {
	if err := l.seedTrack(ctx, creatures); err != nil {
		return err
	}
	top := func(board, fields string) read {
		body := fmt.Appendf(nil, `{"query":"{ %s { entries(first: 100) { nodes { %s } } } }"}`, board, fields)
		return read{least: 100, most: 100, body: func(string) []byte { return body }}
	}
	aroundCreature, aroundPilot := reads["around"], reads["around"]
	aroundPilot.body = about(`board(board: {kind: PILOTS}) { around(player: $id) { ` + pilotFields + ` } }`)
	aboutCreature := about(trackBoard + ` { around(creature: $id) { ` + creatureFields + ` } }`)
	aroundCreature.body = func(string) []byte { return aboutCreature(creatureID(rand.IntN(l.creatures))) }

	for _, c := range []struct {
		title             string
		creatures, pilots read
	}{
		{"top 100", top(trackBoard, creatureFields), top("board(board: {kind: PILOTS})", pilotFields)},
		{"around a random creature", aroundCreature, aroundPilot},
	} {
		rounds, err := l.compare(l.reading(ctx, c.creatures), l.reading(ctx, c.pilots))
		if err != nil {
			return err
		}
		headline(fmt.Sprintf("a track of %d creatures: %s", l.creatures, c.title), rounds.median().ratio(), "×", atLeast(0.9))
		rounds.details("track", "pilots")
	}
	return nil
}

// seedTrack adds creatures until there are so many, and gives each a time on one track.
func (l *league) seedTrack(ctx context.Context, creatures int) error {
	if _, err := l.db.Exec(ctx, `
		INSERT INTO creatures (id, name) SELECT 'creature-' || n, 'Creature ' || n FROM generate_series($1::integer, $2::integer - 1) AS n`,
		l.creatures, creatures); err != nil {
		return err
	}
	l.creatures = max(l.creatures, creatures)
	for _, statement := range []string{
		"INSERT INTO tracks (id, name) VALUES ('dunes', 'Dunes')",
		"INSERT INTO best_times (creature, track, time_ms, sequence, set_at) SELECT id, 'dunes', 60000 + 60000 * random(), 0, now() FROM creatures",
		"VACUUM ANALYZE creatures, best_times",
	} {
		if _, err := l.db.Exec(ctx, statement); err != nil {
			return err
		}
	}
	began := time.Now()
	if _, err := client.RebuildBoards(ctx, l.api); err != nil {
		return err
	}
	headline(fmt.Sprintf("rebuilding %d pilots and %d creatures", l.Players, l.creatures), time.Since(began).Seconds(), "s", nil)
	return nil
}
