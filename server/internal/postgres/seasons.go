package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// archiveLock is the advisory lock that keeps a deletion and the writing of an
// archive apart, so that no trophy is written for a player who is being deleted.
const archiveLock = 0x7069_7462_6172_6368 // "pitbarch"

// KeepSeasonLicenses stores licenses that races in a later season have replaced.
func (tx *Tx) KeepSeasonLicenses(ctx context.Context, calendar racing.SeasonRules, ended []domain.SeasonLicense) {
	if len(ended) == 0 {
		return
	}
	type kept = domain.SeasonLicense
	tx.check(tx.q.KeepSeasonLicenses(ctx, queries.KeepSeasonLicensesParams{
		Seasons:     column(ended, func(l kept) int32 { return int32(calendar.At(l.License.LastRaceAt)) }),
		Players:     column(ended, func(l kept) int64 { return int64(l.Player) }),
		Ratings:     column(ended, func(l kept) float64 { return l.License.Rating }),
		Deviations:  column(ended, func(l kept) float64 { return l.License.Deviation }),
		Races:       column(ended, func(l kept) int32 { return int32(l.License.Races) }),
		Grades:      column(ended, func(l kept) int16 { return int16(l.License.Grade) }),
		LastRaceAts: column(ended, func(l kept) time.Time { return l.License.LastRaceAt }),
	}))
}

// SeasonLicensesOf returns all the licenses that are kept from some players' earlier seasons.
func (r Reader) SeasonLicensesOf(ctx context.Context, ids []domain.PlayerID) ([]domain.SeasonLicense, error) {
	rows, err := r.q.SeasonLicensesOf(ctx, int64s(ids))
	return column(rows, func(row queries.SeasonLicense) domain.SeasonLicense {
		return decodeSeasonLicense(queries.ContendersRow{
			Player: row.Player, Rating: row.Rating, Deviation: row.Deviation, Races: row.Races, Grade: row.Grade, LastRaceAt: row.LastRaceAt,
		})
	}), err
}

// DeleteSeasonLicenses deletes licenses that [Reader.SeasonLicensesOf] returned.
func (tx *Tx) DeleteSeasonLicenses(ctx context.Context, calendar racing.SeasonRules, gone []domain.SeasonLicense) {
	tx.check(tx.q.DeleteSeasonLicenses(ctx, queries.DeleteSeasonLicensesParams{
		Seasons: column(gone, func(l domain.SeasonLicense) int32 { return int32(calendar.At(l.License.LastRaceAt)) }),
		Players: column(gone, func(l domain.SeasonLicense) int64 { return int64(l.Player) }),
	}))
}

// MarkSeasonStale notes that a season's trophies must be written once it has
// ended. Ending says that this may have begun already.
func (tx *Tx) MarkSeasonStale(ctx context.Context, season int, ending bool) {
	tx.check(tx.q.MarkSeasonStale(ctx, queries.MarkSeasonStaleParams{Season: int32(season), Ending: ending}))
}

// StaleSeasons returns the seasons before the current one whose trophies must be written.
func (r Reader) StaleSeasons(ctx context.Context, current int) ([]int, error) {
	seasons, err := r.q.StaleSeasons(ctx, int32(current))
	return column(seasons, func(season int32) int { return int(season) }), err
}

// LockSeason makes this the only transaction that archives a season.
func (tx *Tx) LockSeason(ctx context.Context, season int) {
	tx.check(tx.q.LockSeason(ctx, int32(season)))
}

// HoldOffArchive keeps any trophy from being written until this transaction ends.
func (tx *Tx) HoldOffArchive(ctx context.Context) { tx.check(tx.q.HoldOffArchive(ctx, archiveLock)) }

// TakeStaleMarks deletes the notes that a season is stale, and reports whether there were any.
func (tx *Tx) TakeStaleMarks(ctx context.Context, season int) (bool, error) {
	marks, err := tx.q.TakeStaleMarks(ctx, int32(season))
	return marks > 0, err
}

// Frozen stands for the rules of an archive that the first release wrote under
// rules which are not known. Such an archive is never written again.
const Frozen RuleSet = -1

// ArchiveRules returns the rules that a season's first archive fixed. They are
// zero for an archive of the first release that no node has taken over yet.
func (r Reader) ArchiveRules(ctx context.Context, season int) (_ RuleSet, archived bool, _ error) {
	id, archived, err := optional(r.q.Archive(ctx, int32(season)))
	return orZero(id), archived, err
}

// FixArchive fixes the rules of a season's trophies, and who cannot win one: all
// who are not public now and the players in forfeits, unless they hold one
// already or are among the spared.
func (tx *Tx) FixArchive(ctx context.Context, season int, rules RuleSet, forfeits, spared []domain.PlayerID) {
	tx.check(tx.q.HoldOffDeletions(ctx, archiveLock))
	tx.check(tx.q.SaveArchive(ctx, queries.SaveArchiveParams{Season: int32(season), RuleSet: rules, Also: int64s(forfeits), Spared: int64s(spared)}))
}

// Contenders returns the last license in a season of each pilot who has not forfeited its trophy.
func (r Reader) Contenders(ctx context.Context, season int) ([]domain.SeasonLicense, error) {
	rows, err := r.q.Contenders(ctx, int32(season))
	return column(rows, decodeSeasonLicense), err
}

func decodeSeasonLicense(row queries.ContendersRow) domain.SeasonLicense {
	return domain.SeasonLicense{Player: domain.PlayerID(row.Player), License: racing.License{
		Rating: row.Rating, Deviation: row.Deviation, Races: int(row.Races), Grade: racing.Grade(row.Grade), LastRaceAt: row.LastRaceAt,
	}}
}
