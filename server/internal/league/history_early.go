package league

import (
	"context"
	"fmt"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// The early history is the races that the first release rated before the upgrade.
// Their rules were not stored, so they are taken to be those of the upgrade. If a
// recount under those does not lead to the licenses that the upgrade found, these
// races cannot be corrected.

var errEarlyHistoryPending = domain.Errorf(domain.CodeUnavailable, "", "the races from before the upgrade are still being taken over; send the request again in a while")

// checkReach refuses a correction whose first race, at a place, cannot be recounted.
func checkReach(ctx context.Context, from postgres.Reader, first int64) error {
	_, mismatch, err := from.EarlyHistory(ctx)
	if mismatch != "" && first < postgres.Upgrade {
		return domain.Errorf(domain.CodeConflict, "", "this reaches races that were rated before the upgrade, and those cannot be corrected: %s. "+
			"Most likely the rules were changed while they were run. Correct only later races; a strike takes since", mismatch)
	}
	return err
}

func (l *League) judgeEarlyHistory(ctx context.Context, tx *postgres.Tx) (more bool, _ error) {
	if judged, _, err := tx.EarlyHistory(ctx); judged || err != nil {
		return false, err
	}
	early, err := recountBefore(ctx, tx.Reader, postgres.Upgrade)
	if err != nil {
		return false, err
	}
	found, err := recountBefore(ctx, tx.Reader, postgres.Upgrade+1)
	if err != nil {
		return false, err
	}
	if _, err := early.runThrough(ctx, tx.Reader, postgres.Upgrade); err != nil {
		return false, err
	}
	if err := found.restoreAll(ctx, tx.Reader); err != nil {
		return false, err
	}

	mismatch := earlyMismatch(found.Recount, early.Recount)
	tx.JudgeEarlyHistory(ctx, mismatch)
	if mismatch != "" {
		l.log.WarnContext(ctx, "the races from before the upgrade cannot be corrected", "why", mismatch)
		return false, l.takeOverArchives(ctx, tx, func(season int) ([]domain.SeasonLicense, error) { return tx.Contenders(ctx, season) })
	}

	// The first release erased a deleted player's seasons, and the archive needs those to keep its gaps.
	calendar, all := l.rules.Racing.Season, []domain.SeasonLicense(nil)
	for id, last := range early.Licenses {
		for _, license := range append(early.Ended[id], *last) {
			if license.Races > 0 {
				all = append(all, domain.SeasonLicense{Player: id, License: license})
			}
		}
	}
	tx.KeepSeasonLicenses(ctx, calendar, slices.DeleteFunc(slices.Clone(all), func(l domain.SeasonLicense) bool { return found.Licenses[l.Player] != nil }))
	return false, l.takeOverArchives(ctx, tx, func(season int) ([]domain.SeasonLicense, error) {
		return slices.DeleteFunc(slices.Clone(all), func(l domain.SeasonLicense) bool { return calendar.At(l.License.LastRaceAt) != season }), nil
	})
}

func earlyMismatch(found, recounted *recount.Recount) string {
	licenses, creatures := 0, 0
	for id, license := range found.Licenses {
		if recount.LicenseMismatch(*license, recounted.License(id)) != "" {
			licenses++
		}
	}
	for id, mount := range found.Mounts {
		if recount.MountMismatch(*mount, recounted.Mount(id)) != "" {
			creatures++
		}
	}
	if licenses+creatures == 0 {
		return ""
	}
	return fmt.Sprintf("rating them again under the rules found at the upgrade gives other results for %d of %d licenses and %d of %d creatures",
		licenses, len(found.Licenses), creatures, len(found.Mounts))
}

// takeOverArchives fixes who was eligible in the archives that the first release wrote.
func (l *League) takeOverArchives(ctx context.Context, tx *postgres.Tx, licensesOf func(season int) ([]domain.SeasonLicense, error)) error {
	seasons, err := tx.EarlyArchives(ctx)
	for _, season := range seasons {
		lines, err := tx.TrophyLines(ctx, season)
		if err != nil {
			return err
		}
		licenses, err := licensesOf(season)
		if err != nil {
			return err
		}
		earned, rules := l.rules.Trophies(season, licenses), l.ruleSet
		forfeits, gaps := passedOver(earned, lines)
		if holders := len(earned) - len(forfeits) - len(gaps); holders < len(lines) {
			l.log.WarnContext(ctx, "a season was archived under other rules, so its trophies will not follow late results or corrections", "season", season)
			rules = postgres.Frozen
		}
		tx.FixArchive(ctx, season, rules, forfeits, gaps)
	}
	return err
}

// passedOver explains the pilots who earned a trophy and hold none. Where the
// holders' lines skip a number, a stand-in between them is a player who won that
// trophy and was deleted later. All the others were not public at the archive.
func passedOver(earned []domain.Trophy, lines map[domain.PlayerID]int) (forfeits, gaps []domain.PlayerID) {
	var between []domain.PlayerID
	above := 0
	for _, t := range earned {
		line, holds := lines[t.Player]
		if !holds {
			between = append(between, t.Player)
			continue
		}
		for _, id := range between {
			if id < 0 && above+1 < line {
				gaps, above = append(gaps, id), above+1
			} else {
				forfeits = append(forfeits, id)
			}
		}
		between, above = nil, line
	}
	return append(forfeits, between...), gaps
}
