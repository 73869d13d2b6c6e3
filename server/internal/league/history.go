package league

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// The history is the log of finished races, from which every license can be
// recounted. One lock guards it against all change but the adding of races.

const (
	// racesPerCheckpoint bounds how far before its first race a correction must begin.
	racesPerCheckpoint = 500_000
	// historyIdling is how long a transaction that holds the history may compute between statements.
	historyIdling = time.Minute
	// forgetsPerStep bounds the players whom one transaction forgets.
	forgetsPerStep = 20
)

// logRaces adds the races that a paddock has finished to the history, and to their tournaments.
func (l *League) logRaces(ctx context.Context, tx *postgres.Tx, p *domain.Paddock) (err error) {
	sheets := make([]recount.Sheet, len(p.Writes.Finished))
	var results scoring
	for i, id := range p.Writes.Finished {
		race := p.Writes.Races[id]
		sheets[i], err = recount.SheetOf(race, p.Loaded.Creatures, func(entry int) bool {
			player, known := p.Loaded.Players[race.Entries[entry].Player]
			return known && !player.Deleted
		})
		if err != nil {
			return err
		}
		results.add(race.Tournament, &sheets[i], +1)
	}
	tx.LogRaces(ctx, l.ruleSet, sheets)
	return l.score(ctx, tx, results)
}

// withHistory runs fn in a transaction that holds the history. It does nothing if another does.
func (l *League) withHistory(ctx context.Context, fn func(context.Context, *postgres.Tx) error) error {
	return l.aside.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		if held, err := tx.TryLockHistory(ctx); !held {
			return err
		}
		tx.AllowIdling(ctx, historyIdling)
		return fn(ctx, tx)
	})
}

// KeepHistory takes over the races that the first release wrote, forgets the
// deleted players who are still named in theirs, and judges the early history.
func (l *League) KeepHistory(ctx context.Context) error {
	if due, err := l.HistoryNeedsWork(ctx); !due {
		return err
	}
	// Each step is repeated until it has nothing more to do, in a transaction for each time.
	for _, step := range []func(context.Context, *postgres.Tx) (more bool, _ error){orderRaces, addSheets, forgetPlayers, l.judgeEarlyHistory} {
		for more := true; more; {
			held := false
			err := l.withHistory(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
				held = true
				more, err = step(ctx, tx)
				return err
			})
			if err != nil || !held {
				return err
			}
		}
	}
	return nil
}

func forgetPlayers(ctx context.Context, tx *postgres.Tx) (more bool, _ error) {
	ids, err := tx.Unforgotten(ctx, forgetsPerStep)
	for _, id := range ids {
		if err := tx.Forget(ctx, id, domain.NewStandIn()); err != nil {
			return false, err
		}
	}
	return len(ids) == forgetsPerStep, err
}

// TakeCheckpoint stores the next checkpoint, once enough races have followed the last.
func (l *League) TakeCheckpoint(ctx context.Context) error {
	return l.checkpoint(ctx, racesPerCheckpoint)
}

func (l *League) checkpoint(ctx context.Context, races int) error {
	if _, due, err := l.NextCheckpoint(ctx, races); !due {
		return err
	}
	return l.withHistory(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		horizon, err := l.aside.Horizon(ctx)
		if err != nil {
			return err
		}
		// Races that are not in order yet could still move across the checkpoint's place.
		if pending, err := tx.HistoryNeedsWork(ctx); pending || err != nil {
			return err
		}
		place, due, err := tx.NextCheckpoint(ctx, races)
		if !due || place > horizon {
			return err
		}
		r, err := recountBefore(ctx, tx.Reader, place)
		if err == nil {
			_, err = r.runThrough(ctx, tx.Reader, place)
		}
		if err == nil {
			tx.AddCheckpoint(ctx, place, r.Recount)
		}
		return err
	})
}
