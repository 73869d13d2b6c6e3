package postgres

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const advantageShards = 16

// savePaddock stores all that a paddock's races have changed.
func (tx *txn) savePaddock(ctx context.Context, p *domain.Paddock) error {
	return errors.Join(
		tx.saveRaces(ctx, p),
		tx.saveLicenses(ctx, p),
		tx.addChanges(ctx, p.Writes.Changes),
		tx.keepSeasons(ctx, p),
		tx.saveCareers(ctx, slices.Collect(maps.Values(p.Writes.Creatures))),
		tx.addRecordEntries(ctx, p.Writes.Entries),
		tx.countDuels(ctx, p),
		tx.touch(ctx, false, slices.Collect(maps.Keys(p.Writes.Players))...),
	)
}

func (tx *txn) saveRaces(ctx context.Context, p *domain.Paddock) error {
	var created, updated queries.CreateRacesParams
	for _, id := range slices.Sorted(maps.Keys(p.Writes.Races)) {
		doc, err := encodeRace(p.Writes.Races[id])
		if err != nil {
			return err
		}
		into := &created
		if _, stored := p.Loaded.Races[id]; stored {
			into = &updated
		}
		into.Ids, into.Races = append(into.Ids, id), append(into.Races, doc)
	}

	var errs [2]error
	if len(created.Ids) > 0 {
		errs[0] = tx.CreateRaces(ctx, created)
	}
	if len(updated.Ids) > 0 {
		errs[1] = tx.UpdateRaces(ctx, queries.UpdateRacesParams(updated))
	}
	return errors.Join(errs[:]...)
}

func (tx *txn) saveLicenses(ctx context.Context, p *domain.Paddock) error {
	if len(p.Writes.Players) == 0 {
		return nil
	}
	type player = *domain.Player
	players := make([]player, 0, len(p.Writes.Players))
	for _, raced := range p.Writes.Players {
		players = append(players, &raced)
	}
	return tx.UpdateLicenses(ctx, queries.UpdateLicensesParams{
		Ids:          column(players, func(p player) int64 { return int64(p.ID) }),
		Sequences:    column(players, func(p player) int32 { return p.Sequence }),
		Ratings:      column(players, func(p player) float64 { return p.License.Rating }),
		Deviations:   column(players, func(p player) float64 { return p.License.Deviation }),
		Volatilities: column(players, func(p player) float64 { return p.License.Volatility }),
		HighWaters:   column(players, func(p player) float64 { return p.License.HighWater }),
		Races:        column(players, func(p player) int32 { return int32(p.License.Races) }),
		LastRaceAts:  column(players, func(p player) time.Time { return p.License.LastRaceAt }),
		Seasons:      column(players, func(raced player) int32 { return int32(p.Rules.Season.At(raced.License.LastRaceAt)) }),
		Grades:       column(players, func(p player) int16 { return int16(p.License.Grade) }),
		TopGrades:    column(players, func(p player) int16 { return int16(p.License.TopGrade) }),
		PromotedTos:  column(players, func(p player) int16 { return int16(p.License.PromotedTo) }),
		Forms:        column(players, func(p player) []byte { return p.License.Form.Pack() }),
	})
}

func (tx *txn) countDuels(ctx context.Context, p *domain.Paddock) error {
	shard := rand.Int32N(advantageShards)
	for _, season := range slices.Sorted(maps.Keys(p.Writes.Tallies)) {
		tally := p.Writes.Tallies[season]
		err := tx.CountDuels(ctx, queries.CountDuelsParams{Season: int32(season), Shard: shard, Duels: int64(tally.Duels), Wins: int64(tally.Wins)})
		if err != nil {
			return err
		}
	}
	return nil
}
