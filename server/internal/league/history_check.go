package league

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// maxDifferences bounds those that a check lists.
const maxDifferences = 100

// CheckRatings recounts every race, and compares the result with every license and creature.
func (l *League) CheckRatings(ctx context.Context) (check domain.RatingCheck, err error) {
	err = l.store.Snapshot(ctx, func(ctx context.Context, from postgres.Reader) error {
		judged, mismatch, err := from.EarlyHistory(ctx)
		if !judged {
			return cmp.Or(err, errEarlyHistoryPending)
		}
		start := int64(0)
		if check.SinceUpgrade = mismatch != ""; check.SinceUpgrade {
			start = postgres.Upgrade + 1
		}
		r, err := recountBefore(ctx, from, start)
		if err != nil {
			return err
		}
		if err := r.restoreAll(ctx, from); err != nil {
			return err
		}
		if !check.SinceUpgrade { // No checkpoint holds honors.
			r.honors = recount.Honors{}
		}
		if check.Races, err = r.runThrough(ctx, from, postgres.LogEnd); err != nil {
			return err
		}
		if err := checkPilots(ctx, from, r, &check); err != nil {
			return err
		}
		return checkMounts(ctx, from, r.Recount, &check)
	})
	return check, err
}

func checkPilots(ctx context.Context, from postgres.Reader, r *recounter, check *domain.RatingCheck) error {
	stored, err := from.Pilots(ctx)
	for ids := range slices.Chunk(union(stored, r.Licenses), playersPerPage) {
		players, err := from.Licenses(ctx, ids)
		if err != nil {
			return err
		}
		honors, err := honorsOf(ctx, from, ids)
		if err != nil {
			return err
		}
		for _, p := range players {
			if p.Deleted {
				continue
			}
			check.Players++
			mismatch := recount.LicenseMismatch(p.License, r.License(p.ID))
			if r.honors != nil {
				mismatch = cmp.Or(mismatch, recount.HonorsMismatch(honors[p.ID], r.honors[p.ID]))
			}
			note(check, "player "+p.ID.String(), mismatch)
		}
	}
	return err
}

func checkMounts(ctx context.Context, from postgres.Reader, r *recount.Recount, check *domain.RatingCheck) error {
	stored, err := from.RiddenCreatures(ctx)
	for ids := range slices.Chunk(union(stored, r.Mounts), playersPerPage) {
		mounts, err := from.Mounts(ctx, ids)
		if err != nil {
			return err
		}
		for _, id := range ids {
			note(check, "creature "+strconv.Quote(id), recount.MountMismatch(mounts[id], r.Mount(id)))
		}
	}
	return err
}

func note(check *domain.RatingCheck, subject, mismatch string) {
	if mismatch != "" && len(check.Differences) < maxDifferences {
		check.Differences = append(check.Differences, subject+" "+mismatch)
	}
}

// union returns some ids together with the keys of a map, sorted and each once.
func union[K cmp.Ordered, V any](ids []K, more map[K]V) []K {
	ids = slices.AppendSeq(ids, maps.Keys(more))
	slices.Sort(ids)
	return slices.Compact(ids)
}
