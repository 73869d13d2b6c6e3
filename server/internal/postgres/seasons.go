package postgres

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const (
	// archiveLock is the advisory lock under which trophies are written.
	archiveLock          = 0x7069_7462_6172_6368 // "pitbarch"
	trophiesPerStatement = 10_000
)

// keepSeasonLicenses stores licenses that races in a later season have replaced.
func (tx *Tx) keepSeasonLicenses(ctx context.Context, calendar racing.SeasonRules, ended []domain.SeasonLicense) {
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

// LockArchive makes this the only transaction that writes trophies.
func (tx *Tx) LockArchive(ctx context.Context) { tx.check(tx.q.LockArchive(ctx, archiveLock)) }

// HoldOffArchive keeps any trophy from being written until this transaction ends.
func (tx *Tx) HoldOffArchive(ctx context.Context) { tx.check(tx.q.HoldOffArchive(ctx, archiveLock)) }

// TakeStaleMarks deletes the notes that a season is stale, and reports whether there were any.
func (tx *Tx) TakeStaleMarks(ctx context.Context, season int) (bool, error) {
	marks, err := tx.q.TakeStaleMarks(ctx, int32(season))
	return marks > 0, err
}

// PublicSeasonLicenses returns the last license in a season of each pilot who is public now.
func (r Reader) PublicSeasonLicenses(ctx context.Context, season int) ([]domain.SeasonLicense, error) {
	rows, err := r.q.PublicSeasonLicenses(ctx, int32(season))
	return column(rows, func(row queries.PublicSeasonLicensesRow) domain.SeasonLicense {
		return domain.SeasonLicense{Player: domain.PlayerID(row.ID), License: racing.License{
			Rating: row.Rating, Deviation: row.Deviation, Races: int(row.Races), Grade: racing.Grade(row.Grade), LastRaceAt: row.LastRaceAt,
		}}
	}), err
}

// ReplaceTrophies stores a season's trophies in place of those that it had.
func (tx *Tx) ReplaceTrophies(ctx context.Context, season int, trophies []domain.Trophy) {
	tx.check(tx.q.DeleteTrophies(ctx, int32(season)))
	for chunk := range slices.Chunk(trophies, trophiesPerStatement) {
		tx.check(tx.q.AddTrophies(ctx, queries.AddTrophiesParams{
			Season:  int32(season),
			Lines:   column(chunk, func(t domain.Trophy) int32 { return int32(t.Line) }),
			Players: column(chunk, func(t domain.Trophy) int64 { return int64(t.Player) }),
			Ratings: column(chunk, func(t domain.Trophy) float64 { return t.Rating }),
			Ranks:   column(chunk, func(t domain.Trophy) int32 { return int32(t.Rank) }),
			Grades:  column(chunk, func(t domain.Trophy) int16 { return int16(t.Grade) }),
		}))
	}
}

// SeasonTrophyPages returns pages of seasons' trophies, best first. A cursor is a line.
func (r Reader) SeasonTrophyPages(ctx context.Context, pages []domain.Page[int32, int32]) ([][]domain.Trophy, error) {
	rows, err := r.q.SeasonTrophyPages(ctx, queries.SeasonTrophyPagesParams{Seasons: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.SeasonTrophyPagesRow) (int32, domain.Trophy, error) {
		return row.Page, decodeTrophy(row.Trophy), nil
	})
}

// PilotTrophyPages returns pages of pilots' trophies, newest first. A cursor is a
// season's number plus 1, since there is a season 0.
func (r Reader) PilotTrophyPages(ctx context.Context, pages []domain.Page[domain.PlayerID, int32]) ([][]domain.Trophy, error) {
	rows, err := r.q.PilotTrophyPages(ctx, queries.PilotTrophyPagesParams{
		Players: int64s(lists(pages)),
		Belows:  column(afters(pages), func(after int32) int32 { return cmp.Or(after, math.MaxInt32) - 1 }),
		Limits:  limits(pages),
	})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.PilotTrophyPagesRow) (int32, domain.Trophy, error) {
		return row.Page, decodeTrophy(row.Trophy), nil
	})
}

func decodeTrophy(row queries.Trophy) domain.Trophy {
	return domain.Trophy{
		Season: int(row.Season), Player: domain.PlayerID(row.Player), Line: int(row.Line), Rank: int(row.Rank),
		Rating: row.Rating, Grade: racing.Grade(row.Grade),
	}
}
