package leaderboard

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

// Report is the outcome of [Boards.Check].
type Report struct {
	// Players and Creatures count those who belong on a board.
	Players, Creatures int
	// Differences describes where the copy is wrong, up to 100 faults.
	Differences []string
}

// Check compares every board that can be read with the database, both ways. It can
// run under load: a player or creature that seems misplaced is reported only if that
// lasts after the projector has caught up.
func (b *Boards) Check(ctx context.Context) (Report, error) {
	players, err := b.players.Check(ctx)
	if err != nil {
		return Report{}, err
	}
	creatures, err := b.creatures.Check(ctx)
	differences := slices.Concat(players.Differences, creatures.Differences)
	return Report{Players: players.Members, Creatures: creatures.Members, Differences: differences[:min(len(differences), engine.MaxDifferences)]}, err
}

// Rebuild has the projectors, on whichever nodes they run, copy the whole database
// anew. The old copy goes on serving, if Redis has room for both. Rebuild returns
// when the new one serves, with the number of players who are on a board.
func (b *Boards) Rebuild(ctx context.Context) (players int, err error) {
	// One after the other, so that Redis needs room for a second copy of only one.
	if players, err = b.players.Rebuild(ctx); err == nil {
		_, err = b.creatures.Rebuild(ctx)
	}
	return players, err
}

// Leagues looks at the leagues in a Redis from outside, without serving any. It
// has the URL and Mode of a [Config].
type Leagues struct{ URL, Mode string }

// Served reports whether any node follows a league's boards.
func (l Leagues) Served(ctx context.Context, league string) (bool, error) {
	return engine.Leagues(l).Served(ctx, Players.tag(league))
}

// Free deletes a league's keys, and reports false if a node has used them since a time.
// A node that serves it later rebuilds them.
func (l Leagues) Free(ctx context.Context, league string, idleSince time.Time) (bool, error) {
	for _, f := range Families() {
		if freed, err := engine.Leagues(l).Free(ctx, f.tag(league), idleSince); !freed {
			return false, err
		}
	}
	return true, nil
}

// List brings a league's named lists up to a turn. Each member comes with a turn of its own, and 0 removes it.
func (l Leagues) List(ctx context.Context, league string, turn int64, lists map[string]map[string]int64) error {
	return engine.Leagues(l).List(ctx, Players.tag(league), turn, lists)
}

// Listed returns the members that some of those lists have gained after a turn, and the turn that the lists are at.
func (l Leagues) Listed(ctx context.Context, league string, names []string, turn int64) (map[string][]string, int64, error) {
	return engine.Leagues(l).Listed(ctx, Players.tag(league), names, turn)
}
