package races

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/meter"
)

// ByID is [ByID] outside a transaction.
func (s *Service) ByID(ctx context.Context, ids []string) (map[string]paddock.Race, error) {
	return ByID(ctx, s.db.Reader, ids)
}

// ByID returns those of the races that exist.
func ByID(ctx context.Context, from pg.Reader, ids []string) (map[string]paddock.Race, error) {
	rows, err := from.Races(ctx, ids)
	if err != nil {
		return nil, err
	}
	return pg.Keyed(rows, func(row queries.Race) (paddock.Race, error) { return metered(ctx, row) }, func(r paddock.Race) string { return r.ID })
}

// metered is [Decode] for a public read. An entry takes many times more memory than its few packed bytes tell.
func metered(ctx context.Context, row queries.Race) (paddock.Race, error) {
	const entriesPerWork = 4
	race, err := Decode(row)
	return race, cmp.Or(err, meter.Of(ctx).Spend(len(race.Entries)/entriesPerWork))
}

// Save stores races that exist. Each must be locked or, if it has finished, the race log held.
func Save(ctx context.Context, tx *pg.Tx, races []paddock.Race) {
	for chunk := range slices.Chunk(races, pg.RowsPerStatement) {
		tx.Check(tx.UpdateRaces(ctx, queries.UpdateRacesParams(columnsOf(tx, chunk))))
	}
}

func create(ctx context.Context, tx *pg.Tx, races []paddock.Race) {
	if len(races) > 0 {
		tx.Check(tx.CreateRaces(ctx, columnsOf(tx, races)))
	}
}

func columnsOf(tx *pg.Tx, races []paddock.Race) (c queries.CreateRacesParams) {
	for i := range races {
		race := &races[i]
		var revision []byte
		if race.Revision.Count > 0 {
			revision = tx.JSON(race.Revision)
		}
		c.Ids, c.Numbers, c.Ats = append(c.Ids, race.ID), append(c.Numbers, race.Number), append(c.Ats, race.At)
		c.Statuses, c.Paids, c.RuleSets = append(c.Statuses, string(race.Status)), append(c.Paids, race.Terms.Paid), append(c.RuleSets, race.RuleSet)
		c.RatedAts, c.Lates, c.Unrateds = append(c.RatedAts, race.RatedAt), append(c.Lates, race.Late), append(c.Unrateds, race.Terms.Unrated)
		c.Packs, c.Revisions, c.Contests = append(c.Packs, race.Pack()), append(c.Revisions, revision), append(c.Contests, string(race.Contest))
	}
	return c
}

// Decode turns a row into a race.
func Decode(row queries.Race) (paddock.Race, error) {
	race, err := paddock.Unpack(row.Packed)
	race.ID, race.Number, race.RuleSet = row.ID, row.Number, row.RuleSet
	race.RatedAt, race.Late, race.Contest = pg.OrZero(row.RatedAt), row.Late, contest.ID(row.Contest)
	if err == nil && row.Revision != nil {
		// Decoding into the race would move every race to the heap.
		var revision paddock.Revision
		err = json.Unmarshal(row.Revision, &revision)
		race.Revision = revision
	}
	if err != nil {
		return race, fmt.Errorf("decode race %q: %w", row.ID, err)
	}
	return race, nil
}

func decodeAll(rows []queries.Race, err error) (map[string]paddock.Race, error) {
	if err != nil {
		return nil, err
	}
	return pg.Keyed(rows, Decode, func(r paddock.Race) string { return r.ID })
}

// ReplacePlayer puts a stand-in wherever a race names a locked player. The race log must be held.
func ReplacePlayer(ctx context.Context, tx *pg.Tx, p domain.Player, standIn domain.PlayerID) error {
	const racesPerStatement = 1000
	entered, err := tx.PassLines(ctx, queries.PassLinesParams{Player: int64(p.ID), StandIn: int64(standIn)})
	for ids := range slices.Chunk(entered, racesPerStatement) {
		locked, err := decodeAll(tx.LockRaces(ctx, ids))
		if err != nil {
			return err
		}
		for _, race := range locked {
			i := slices.IndexFunc(race.Entries, func(e paddock.Entry) bool { return e.Player == p.ID })
			race.Entries[i].Player = standIn
			if race.Status == paddock.Open { // A stand-in has no exclusion for the finish to find.
				race.Runs[i].Excluded = p.Excluded
			}
		}
		Save(ctx, tx, slice.Values(locked))
	}
	return err
}
