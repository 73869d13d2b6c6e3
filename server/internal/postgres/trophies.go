package postgres

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// A trophy's line and rank are stored without the shift of its band, which is
// the trophies within one rating point. So a late result rewrites the trophies
// in the bands that it touches, and for those below it changes only the shifts.

const trophiesPerStatement = 10_000

// SeasonTrophyPages returns pages of seasons' trophies, best first. A cursor is a line.
func (r Reader) SeasonTrophyPages(ctx context.Context, pages []domain.Page[int32, int32]) ([][]domain.Trophy, error) {
	rows, err := r.q.SeasonTrophyPages(ctx, queries.SeasonTrophyPagesParams{Seasons: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.SeasonTrophyPagesRow) (int32, domain.Trophy, error) {
		return row.Page, decodeTrophy(row.Trophy, row.Shift), nil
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
		return row.Page, decodeTrophy(row.Trophy, row.Shift), nil
	})
}

func decodeTrophy(row queries.Trophy, shift int32) domain.Trophy {
	return domain.Trophy{
		Season: int(row.Season), Player: domain.PlayerID(row.Player), Line: int(row.Line + shift), Rank: int(row.Rank + shift),
		Rating: row.Rating, Grade: racing.Grade(row.Grade),
	}
}

// SaveTrophies makes a locked season's trophies those given, which are best
// first, and writes only what differs. A deleted player's is left as a gap.
func (tx *Tx) SaveTrophies(ctx context.Context, season int, trophies []domain.Trophy) error {
	oldBands, err := tx.q.TrophyBands(ctx, int32(season))
	if err != nil {
		return err
	}
	oldRows, err := tx.q.StoredTrophies(ctx, int32(season))
	if err != nil {
		return err
	}
	outdated := make(map[int64]queries.Trophy, len(oldRows))
	for _, row := range oldRows {
		outdated[row.Player] = row
	}
	bands, rows := inBands(trophies, oldBands)
	rows = slices.DeleteFunc(rows, func(row queries.Trophy) bool {
		same := outdated[row.Player] == row
		if same {
			delete(outdated, row.Player)
		}
		return same
	})

	tx.check(tx.q.HoldOffDeletions(ctx, archiveLock))
	tx.check(tx.q.DeleteTrophies(ctx, queries.DeleteTrophiesParams{Season: int32(season), Players: slices.Collect(maps.Keys(outdated))}))
	for chunk := range slices.Chunk(rows, trophiesPerStatement) {
		tx.check(tx.q.AddTrophies(ctx, queries.AddTrophiesParams{
			Season:  int32(season),
			Lines:   column(chunk, func(t queries.Trophy) int32 { return t.Line }),
			Players: column(chunk, func(t queries.Trophy) int64 { return t.Player }),
			Ratings: column(chunk, func(t queries.Trophy) float64 { return t.Rating }),
			Ranks:   column(chunk, func(t queries.Trophy) int32 { return t.Rank }),
			Grades:  column(chunk, func(t queries.Trophy) int16 { return t.Grade }),
		}))
	}
	tx.check(tx.q.SaveTrophyBands(ctx, queries.SaveTrophyBandsParams{
		Season:     int32(season),
		Bands:      column(bands, func(b queries.TrophyBand) int32 { return b.Band }),
		FirstLines: column(bands, func(b queries.TrophyBand) int32 { return b.FirstLine }),
		LastLines:  column(bands, func(b queries.TrophyBand) int32 { return b.LastLine }),
		Shifts:     column(bands, func(b queries.TrophyBand) int32 { return b.Shift }),
	}))
	return nil
}

// inBands returns trophies as they are stored. A band that existed before gets
// the shift which keeps its first stored line as it was.
func inBands(trophies []domain.Trophy, before []queries.TrophyBand) (bands []queries.TrophyBand, rows []queries.Trophy) {
	storedFirst := make(map[int32]int32, len(before))
	for _, b := range before {
		storedFirst[b.Band] = b.FirstLine - b.Shift
	}
	for _, t := range trophies {
		band, line := -int32(math.Floor(t.Rating)), int32(t.Line) // As band_of in SQL.
		if len(bands) == 0 || bands[len(bands)-1].Band != band {
			bands = append(bands, queries.TrophyBand{Band: band, FirstLine: line, Shift: line - cmp.Or(storedFirst[band], line)})
		}
		b := &bands[len(bands)-1]
		b.LastLine = line
		rows = append(rows, queries.Trophy{
			Season: int32(t.Season), Player: int64(t.Player), Line: line - b.Shift, Rank: int32(t.Rank) - b.Shift,
			Rating: t.Rating, Grade: int16(t.Grade),
		})
	}
	return bands, rows
}

// TrophyLines returns the stored line of each player who holds a trophy of a season.
func (r Reader) TrophyLines(ctx context.Context, season int) (map[domain.PlayerID]int, error) {
	rows, err := r.q.StoredTrophies(ctx, int32(season))
	lines := make(map[domain.PlayerID]int, len(rows))
	for _, row := range rows {
		lines[domain.PlayerID(row.Player)] = int(row.Line)
	}
	return lines, err
}
