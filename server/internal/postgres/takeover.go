package postgres

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// A race that the first release wrote has a place in the log but no sheet, and
// is in no order among the races that were written with it.

// rowsPerStatement bounds the arrays of a statement that may concern a whole league.
const rowsPerStatement = 10_000

// Unordered is the races that have yet to be put in order.
type Unordered struct {
	// Places are those that Races hold now, rising.
	Places []int64
	Races  []string
	// After lists for a race those that must come before it.
	After map[string][]string
}

// UnorderedRaces returns them all.
func (r Reader) UnorderedRaces(ctx context.Context) (Unordered, error) {
	rows, err := r.q.UnorderedRaces(ctx)
	if err != nil || len(rows) == 0 {
		return Unordered{}, err
	}
	pairs, err := r.q.UnorderedPairs(ctx)
	u := Unordered{
		Places: column(rows, func(row queries.UnorderedRacesRow) int64 { return row.Place }),
		Races:  column(rows, func(row queries.UnorderedRacesRow) string { return row.Race }),
		After:  make(map[string][]string, len(rows)),
	}
	for _, pair := range pairs {
		u.After[pair.Race] = append(u.After[pair.Race], pair.Earlier)
	}
	return u, err
}

// PlaceRaces shares unordered races' places out anew, and gives the races the first rule set.
func (tx *Tx) PlaceRaces(ctx context.Context, places []int64, races []string) {
	for chunk := range slices.Chunk(places, rowsPerStatement) {
		tx.check(tx.q.ClearPlaces(ctx, chunk))
	}
	for chunk := range slices.Chunk(places, rowsPerStatement) {
		tx.check(tx.q.PlaceRaces(ctx, queries.PlaceRacesParams{Places: chunk, Races: races[:len(chunk)]}))
		races = races[len(chunk):]
	}
}

// OrderedWithoutSheet returns the first races that are in order and lack a sheet.
func (r Reader) OrderedWithoutSheet(ctx context.Context, limit int) ([]Logged, error) {
	return decodeLogged(r.q.OrderedWithoutSheet(ctx, int32(limit)))
}

// WasRidden reports whether a creature's Race Record has an entry for a race.
func (r Reader) WasRidden(ctx context.Context, creature, race string) (bool, error) {
	return r.q.WasRidden(ctx, queries.WasRiddenParams{Creature: creature, Race: race})
}

// EarlyHistory says whether the races before [Upgrade] have been recounted yet,
// and if they do not lead to that checkpoint, how they fail to.
func (r Reader) EarlyHistory(ctx context.Context) (judged bool, mismatch string, err error) {
	row, err := r.q.EarlyHistory(ctx)
	return row.Judged, row.Mismatch, err
}

// JudgeEarlyHistory stores what [Reader.EarlyHistory] returns.
func (tx *Tx) JudgeEarlyHistory(ctx context.Context, mismatch string) {
	tx.check(tx.q.JudgeEarlyHistory(ctx, mismatch))
}

// EarlyArchives returns the seasons that the first release archived, until a node takes those over.
func (r Reader) EarlyArchives(ctx context.Context) ([]int, error) {
	seasons, err := r.q.EarlyArchives(ctx)
	return column(seasons, func(season int32) int { return int(season) }), err
}
