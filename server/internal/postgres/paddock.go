package postgres

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

const advantageShards = 16

// SavePaddock stores all that a paddock's races have changed.
func (tx *Tx) SavePaddock(ctx context.Context, p *domain.Paddock) {
	tx.saveRaces(ctx, p)
	tx.SaveLicenses(ctx, p.Rules.Season, slices.Collect(maps.Values(p.Writes.Players)), p.Writes.Changes)
	tx.KeepSeasonLicenses(ctx, p.Rules.Season, p.Writes.Ended)
	tx.saveMounts(ctx, p)
	tx.addRecordEntries(ctx, p.Writes.Entries)
	tx.countDuels(ctx, p.Writes.Tallies)
}

func (tx *Tx) saveRaces(ctx context.Context, p *domain.Paddock) {
	var created, updated queries.UpdateRacesParams
	var entered queries.AddRaceEntriesParams
	for _, id := range slices.Sorted(maps.Keys(p.Writes.Races)) {
		into := &updated
		if _, stored := p.Loaded.Races[id]; !stored {
			into = &created
			for _, e := range p.Writes.Races[id].Entries {
				if e.Player > 0 {
					entered.Players, entered.Races = append(entered.Players, int64(e.Player)), append(entered.Races, id)
				}
			}
		}
		into.Ids, into.Races = append(into.Ids, id), append(into.Races, tx.toJSON(docOf(p.Writes.Races[id])))
	}
	if len(created.Ids) > 0 {
		tx.check(tx.q.CreateRaces(ctx, queries.CreateRacesParams{Ids: created.Ids, Races: created.Races, OpenedAt: p.Now}))
		tx.check(tx.q.AddRaceEntries(ctx, entered))
	}
	if len(updated.Ids) > 0 {
		tx.check(tx.q.UpdateRaces(ctx, updated))
	}
}

func (tx *Tx) saveMounts(ctx context.Context, p *domain.Paddock) {
	tx.SaveCareers(ctx, slices.Collect(maps.Values(p.Writes.Creatures)))
	var moved []string
	for id, c := range p.Writes.Creatures {
		if was := p.Loaded.Creatures[id]; c.Wins != was.Wins || c.Career.Class != was.Career.Class {
			moved = append(moved, id)
		}
	}
	tx.touchCreatures(ctx, moved...)
}

func (tx *Tx) countDuels(ctx context.Context, tallies map[int]racing.Tally) {
	shard := rand.Int32N(advantageShards)
	for _, season := range slices.Sorted(maps.Keys(tallies)) {
		tally := tallies[season]
		tx.check(tx.q.CountDuels(ctx, queries.CountDuelsParams{Season: int32(season), Shard: shard, Duels: int64(tally.Duels), Wins: int64(tally.Wins)}))
	}
}

// ReplaceMountAdvantage stores every season's tally anew. Writers must be stopped.
func (tx *Tx) ReplaceMountAdvantage(ctx context.Context, tallies map[int]racing.Tally) {
	tx.check(tx.q.ClearMountAdvantage(ctx))
	tx.countDuels(ctx, tallies)
}
