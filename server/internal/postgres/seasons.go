package postgres

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const (
	// archiveLock is the advisory lock under which trophies are written.
	archiveLock = 0x7069_7462_6172_6368 // "pitbarch"
	// endingMargin is how long before its end a season counts as ended for a
	// writer, whose commit takes time and whose clock may be behind the archiver's.
	endingMargin = domain.MaxClockSkew
	// archivePatience is how long a reader waits for trophies that are out of date.
	archivePatience      = 2 * time.Second
	trophiesPerStatement = 10_000
)

// keepSeasons stores what the archive needs of a paddock's races.
func (tx *txn) keepSeasons(ctx context.Context, p *domain.Paddock) error {
	calendar := p.Rules.Season
	seasons := column(p.Writes.Changes, func(c domain.RatingChange) int { return calendar.At(c.At) })
	slices.Sort(seasons)
	for _, season := range slices.Compact(seasons) {
		ending := calendar.End(season).Before(p.Now.Add(endingMargin))
		if err := tx.MarkSeasonStale(ctx, queries.MarkSeasonStaleParams{Season: int32(season), Ending: ending}); err != nil {
			return err
		}
	}

	ended := p.Writes.Ended
	if len(ended) == 0 {
		return nil
	}
	type kept = domain.SeasonLicense
	return tx.KeepSeasonLicenses(ctx, queries.KeepSeasonLicensesParams{
		Seasons:     column(ended, func(l kept) int32 { return int32(calendar.At(l.License.LastRaceAt)) }),
		Players:     column(ended, func(l kept) int64 { return int64(l.Player) }),
		Ratings:     column(ended, func(l kept) float64 { return l.License.Rating }),
		Deviations:  column(ended, func(l kept) float64 { return l.License.Deviation }),
		Races:       column(ended, func(l kept) int32 { return int32(l.License.Races) }),
		Grades:      column(ended, func(l kept) int16 { return int16(l.License.Grade) }),
		LastRaceAts: column(ended, func(l kept) time.Time { return l.License.LastRaceAt }),
	})
}

// ArchiveSeasons writes the trophies of every ended season whose results have
// changed since they were last written. Any number of nodes may call it at once.
func (s *Store) ArchiveSeasons(ctx context.Context) error {
	for {
		seasons, err := s.read.StaleSeasons(ctx, int32(s.rules.Racing.Season.At(s.now())))
		if err != nil || len(seasons) == 0 {
			return err
		}
		// One run on each node, which outlives a caller who stops waiting for it.
		run := s.archiving.DoChan("", func() (any, error) {
			for _, season := range seasons {
				if err := s.archive(s.life, season); err != nil {
					return nil, err
				}
			}
			return nil, nil //nolint:nilnil // The run has no result but its error.
		})
		select {
		case result := <-run:
			if result.Err != nil {
				return result.Err
			}
		case <-ctx.Done():
			return translate(ctx.Err())
		}
	}
}

func (s *Store) archive(ctx context.Context, season int32) error {
	return s.write(ctx, func(ctx context.Context, tx *txn) error {
		if err := tx.LockArchive(ctx, archiveLock); err != nil {
			return err
		}
		// The marks go before the licenses are read: a race that the read misses
		// then leaves a mark that stays.
		if marks, err := tx.TakeStaleMarks(ctx, season); err != nil || marks == 0 {
			return err
		}
		rows, err := tx.PublicSeasonLicenses(ctx, season)
		if err != nil {
			return err
		}
		trophies := s.rules.Trophies(int(season), column(rows, func(row queries.PublicSeasonLicensesRow) domain.SeasonLicense {
			return domain.SeasonLicense{Player: domain.PlayerID(row.ID), License: racing.License{
				Rating: row.Rating, Deviation: row.Deviation, Races: int(row.Races), Grade: racing.Grade(row.Grade), LastRaceAt: row.LastRaceAt,
			}}
		}))

		err = tx.DeleteTrophies(ctx, season)
		for chunk := range slices.Chunk(trophies, trophiesPerStatement) {
			err = errors.Join(err, tx.AddTrophies(ctx, queries.AddTrophiesParams{
				Season:  season,
				Lines:   column(chunk, func(t domain.Trophy) int32 { return int32(t.Line) }),
				Players: column(chunk, func(t domain.Trophy) int64 { return int64(t.Player) }),
				Ratings: column(chunk, func(t domain.Trophy) float64 { return t.Rating }),
				Ranks:   column(chunk, func(t domain.Trophy) int32 { return int32(t.Rank) }),
				Grades:  column(chunk, func(t domain.Trophy) int16 { return int16(t.Grade) }),
			}))
		}
		return err
	})
}

// awaitArchive lets a reader see the trophies of the races that they have
// sent. If those take long, the reader gets the archive as it stands.
func (s *Store) awaitArchive(ctx context.Context) error {
	patient, cancel := context.WithTimeout(ctx, archivePatience)
	defer cancel()
	if err := s.ArchiveSeasons(patient); patient.Err() == nil {
		return err
	}
	return nil
}

// SeasonTrophies returns pages of seasons' trophies, best first. A cursor is a line.
func (s *Store) SeasonTrophies(ctx context.Context, pages []domain.Page[int32, int32]) ([][]domain.Trophy, error) {
	if err := s.awaitArchive(ctx); err != nil {
		return nil, err
	}
	rows, err := s.read.SeasonTrophyPages(ctx, queries.SeasonTrophyPagesParams{Seasons: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.SeasonTrophyPagesRow) (int32, domain.Trophy, error) {
		return row.Page, decodeTrophy(row.Trophy), nil
	})
}

// PilotTrophies returns pages of pilots' trophies, newest first. A cursor is a
// season's number plus 1, since there is a season 0.
func (s *Store) PilotTrophies(ctx context.Context, pages []domain.Page[domain.PlayerID, int32]) ([][]domain.Trophy, error) {
	if err := s.awaitArchive(ctx); err != nil {
		return nil, err
	}
	rows, err := s.read.PilotTrophyPages(ctx, queries.PilotTrophyPagesParams{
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
