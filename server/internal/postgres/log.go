package postgres

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// Places in the log of races.
const (
	// Upgrade is that of the checkpoint which was taken when the log was created.
	// The races before it are the early history.
	Upgrade int64 = 1<<40 - 1
	// LogEnd is past every place.
	LogEnd int64 = math.MaxInt64
)

// Logged is a finished race in the log.
type Logged struct {
	Place int64
	// RuleSet is zero for a race of the first release that has yet to be put in order.
	RuleSet RuleSet
	recount.Sheet
}

// LacksSheet reports whether the first release wrote the race, and no node has
// taken it over yet. Of its sheet, only the race's id is then known.
func (l Logged) LacksSheet() bool { return l.Entries == nil }

// LogRaces adds races to the log, in order. Their players and creatures must be
// locked, so that races which share one get their places in the order of rating.
func (tx *Tx) LogRaces(ctx context.Context, rules RuleSet, sheets []recount.Sheet) {
	if len(sheets) == 0 {
		return
	}
	tx.check(tx.q.LogRaces(ctx, queries.LogRacesParams{
		RuleSet: rules,
		Races:   column(sheets, func(s recount.Sheet) string { return s.Race }),
		Sheets:  column(sheets, func(s recount.Sheet) []byte { return s.Pack() }),
	}))
}

// SaveSheets stores the sheets of races that are in the log.
func (tx *Tx) SaveSheets(ctx context.Context, logged []Logged) {
	tx.check(tx.q.SaveSheets(ctx, queries.SaveSheetsParams{
		Places: column(logged, func(l Logged) int64 { return l.Place }),
		Sheets: column(logged, func(l Logged) []byte { return l.Pack() }),
	}))
}

// LogPage returns the first races past one place, up to and including another.
func (r Reader) LogPage(ctx context.Context, after, through int64, limit int) ([]Logged, error) {
	return decodeLogged(r.q.LogPage(ctx, queries.LogPageParams{After: after, Through: through, MaxRows: int32(limit)}))
}

// LoggedRaces returns those of the races that are in the log, in any order.
func (r Reader) LoggedRaces(ctx context.Context, ids []string) ([]Logged, error) {
	return decodeLogged(r.q.LoggedRaces(ctx, ids))
}

// CountLogged returns how many races follow a place.
func (r Reader) CountLogged(ctx context.Context, after int64) (int64, error) {
	return r.q.CountLogged(ctx, after)
}

// Horizon returns a recent place up to which the log is complete. Races commit
// out of order, so it waits for those that have a place and are still being written.
func (s *Store) Horizon(ctx context.Context) (place int64, err error) {
	err = s.Write(ctx, func(ctx context.Context, tx *Tx) (err error) {
		place, err = tx.q.NextPlace(ctx)
		return err
	})
	if err != nil {
		return 0, err
	}
	return place, awaitTransactions(ctx, s.q.PlaceTakers)
}

// awaitTransactions waits until none of the transactions that a query lists at first is listed any more.
func awaitTransactions(ctx context.Context, list func(context.Context) ([]string, error)) error {
	awaited, err := list(ctx)
	for err == nil && len(awaited) > 0 {
		time.Sleep(10 * time.Millisecond) // If ctx ends, the query fails.
		var running []string
		running, err = list(ctx)
		awaited = slices.DeleteFunc(awaited, func(tx string) bool { return !slices.Contains(running, tx) })
	}
	return err
}

// TryLockHistory makes this the only transaction that changes stored results or
// relies on their staying as they are. It reports false if another is.
func (tx *Tx) TryLockHistory(ctx context.Context) (bool, error) { return tx.q.TryLockHistory(ctx) }

// HistoryNeedsWork reports whether races must be taken over, a player forgotten, or the early history judged.
func (r Reader) HistoryNeedsWork(ctx context.Context) (bool, error) { return r.q.HistoryNeedsWork(ctx) }

func decodeLogged(rows []queries.RaceLog, err error) ([]Logged, error) {
	logged := make([]Logged, len(rows))
	for i, row := range rows {
		logged[i] = Logged{Place: row.Place, RuleSet: orZero(row.RuleSet), Sheet: recount.Sheet{Race: row.Race}}
		if row.Sheet == nil {
			continue
		}
		sheet, err := recount.Unpack(row.Race, row.Sheet)
		if err != nil {
			return nil, fmt.Errorf("decode race %q: %w", row.Race, err)
		}
		logged[i].Sheet = sheet
	}
	return logged, err
}

// CountRaces returns how many races have finished, up to limit.
func (r Reader) CountRaces(ctx context.Context, limit int32) (int32, error) {
	count, err := r.q.CountRaces(ctx, limit)
	return int32(count), err
}
