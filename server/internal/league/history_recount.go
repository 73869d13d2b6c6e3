package league

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

const (
	// racesPerPage and playersPerPage bound what a recount reads in one statement.
	racesPerPage   = 2000
	playersPerPage = 10_000
)

// readLog gives each page of the races past one place, up to and including another, to take.
func readLog(ctx context.Context, from postgres.Reader, after, through int64, take func([]postgres.Logged) error) error {
	for {
		page, err := from.LogPage(ctx, after, through, racesPerPage)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := completeSheets(ctx, from, page); err != nil {
			return err
		}
		if err := take(page); err != nil || len(page) < racesPerPage {
			return err
		}
		after = page[len(page)-1].Place
	}
}

// A recounter feeds the log to a recount, from a checkpoint on.
type recounter struct {
	*recount.Recount
	// checkpoint is the place at which it began, and place the last that it has run.
	checkpoint, place int64
	// lastRaced holds when the pilots who had raced before the checkpoint last did so.
	lastRaced map[domain.PlayerID]time.Time
	rules     map[postgres.RuleSet]*domain.Rules

	// revised holds sheets to run in place of those in the log, and gains gets their results.
	revised map[string]*recount.Sheet
	gains   map[string][]float64
	// honors is nil unless they are to be counted too.
	honors recount.Honors
	// afterPage may be nil.
	afterPage func([]recount.Sheet) error
}

// recountBefore begins a recount at the last checkpoint before a place.
func recountBefore(ctx context.Context, from postgres.Reader, place int64) (*recounter, error) {
	checkpoint, start, err := from.CheckpointBefore(ctx, place)
	return &recounter{
		Recount: start, checkpoint: checkpoint, place: checkpoint, lastRaced: map[domain.PlayerID]time.Time{}, gains: map[string][]float64{},
	}, err
}

// runThrough goes on up to a place, and returns how many races that took.
func (r *recounter) runThrough(ctx context.Context, from postgres.Reader, through int64) (int, error) {
	before := r.Races
	err := readLog(ctx, from, r.place, through, func(page []postgres.Logged) (err error) {
		sheets := each(page, func(l postgres.Logged) recount.Sheet { return l.Sheet })
		pilots, creatures := r.Meet(sheets)
		if err := r.restore(ctx, from, pilots, creatures); err != nil {
			return err
		}
		for i, logged := range page {
			if r.rules[logged.RuleSet] == nil { // A node may have started with new rules meanwhile.
				if r.rules, err = from.RuleSets(ctx); err != nil {
					return err
				}
			}
			rules := &r.rules[logged.RuleSet].Racing
			if revised := r.revised[logged.Race]; revised != nil {
				r.gains[logged.Race] = r.Run(rules, revised)
			} else {
				r.Run(rules, &sheets[i])
			}
			if r.honors != nil {
				r.honors.Add(rules, &sheets[i])
			}
			r.place = logged.Place
		}
		if r.afterPage != nil {
			return r.afterPage(sheets)
		}
		return nil
	})
	return r.Races - before, err
}

// restore gives pilots and creatures what they had at the checkpoint.
func (r *recounter) restore(ctx context.Context, from postgres.Reader, pilots []domain.PlayerID, creatures []string) error {
	if r.checkpoint == 0 {
		return nil
	}
	for ids := range slices.Chunk(pilots, playersPerPage) {
		licenses, err := from.CheckpointLicenses(ctx, r.checkpoint, ids)
		if err != nil {
			return err
		}
		for id, license := range licenses {
			if r.Licenses[id] = &license; license.Races > 0 {
				r.lastRaced[id] = license.LastRaceAt
			}
		}
	}
	for ids := range slices.Chunk(creatures, playersPerPage) {
		mounts, err := from.CheckpointMounts(ctx, r.checkpoint, ids)
		if err != nil {
			return err
		}
		for id, mount := range mounts {
			r.Mounts[id] = &mount
		}
	}
	return nil
}

// restoreAll is [recounter.restore] for all who have a row in the checkpoint itself.
func (r *recounter) restoreAll(ctx context.Context, from postgres.Reader) error {
	pilots, creatures, err := from.Checkpointed(ctx, r.checkpoint)
	if err != nil {
		return err
	}
	return r.restore(ctx, from, pilots, creatures)
}
