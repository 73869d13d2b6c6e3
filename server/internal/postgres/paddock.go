package postgres

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const advantageShards = 16

// SavePaddock stores all that a paddock's races have changed.
func (tx *Tx) SavePaddock(ctx context.Context, p *domain.Paddock) {
	tx.saveRaces(ctx, p)
	tx.saveLicenses(ctx, p)
	tx.addChanges(ctx, p.Writes.Changes)
	tx.keepSeasonLicenses(ctx, p.Rules.Season, p.Writes.Ended)
	tx.saveCareers(ctx, slices.Collect(maps.Values(p.Writes.Creatures)))
	tx.addRecordEntries(ctx, p.Writes.Entries)
	tx.countDuels(ctx, p)
	tx.touch(ctx, false, slices.Collect(maps.Keys(p.Writes.Players))...)
}

func (tx *Tx) saveRaces(ctx context.Context, p *domain.Paddock) {
	var created, updated queries.CreateRacesParams
	for _, id := range slices.Sorted(maps.Keys(p.Writes.Races)) {
		into := &created
		if _, stored := p.Loaded.Races[id]; stored {
			into = &updated
		}
		into.Ids, into.Races = append(into.Ids, id), append(into.Races, tx.toJSON(docOf(p.Writes.Races[id])))
	}
	if len(created.Ids) > 0 {
		tx.check(tx.q.CreateRaces(ctx, created))
	}
	if len(updated.Ids) > 0 {
		tx.check(tx.q.UpdateRaces(ctx, queries.UpdateRacesParams(updated)))
	}
}

func (tx *Tx) saveLicenses(ctx context.Context, p *domain.Paddock) {
	if len(p.Writes.Players) == 0 {
		return
	}
	type player = *domain.Player
	players := make([]player, 0, len(p.Writes.Players))
	for _, raced := range p.Writes.Players {
		players = append(players, &raced)
	}
	tx.check(tx.q.UpdateLicenses(ctx, queries.UpdateLicensesParams{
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
	}))
}

func (tx *Tx) countDuels(ctx context.Context, p *domain.Paddock) {
	shard := rand.Int32N(advantageShards)
	for _, season := range slices.Sorted(maps.Keys(p.Writes.Tallies)) {
		tally := p.Writes.Tallies[season]
		tx.check(tx.q.CountDuels(ctx, queries.CountDuelsParams{Season: int32(season), Shard: shard, Duels: int64(tally.Duels), Wins: int64(tally.Wins)}))
	}
}
