package leaderboard

import (
	"context"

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
	report, err := b.engine.Check(ctx)
	return Report{Players: report.Members[b.players], Creatures: report.Members[b.creatures], Differences: report.Differences}, err
}

// Rebuild has the projector, on whichever node it runs, copy the whole database
// anew. The old copy goes on serving, if Redis has room for both. Rebuild returns
// when the new one serves, with the number of players who are on a board.
func (b *Boards) Rebuild(ctx context.Context) (players int, err error) {
	return b.engine.Rebuild(ctx, b.players)
}

// Leagues looks at the leagues in a Redis from outside, without serving any. It
// has the URL and Mode of a [Config].
type Leagues = engine.Leagues
