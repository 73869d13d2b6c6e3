package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Licenses returns those of the players that exist, deleted ones included, with
// only their license and their sequence. It is faster than [Reader.Players].
func (r Reader) Licenses(ctx context.Context, ids []domain.PlayerID) ([]domain.Player, error) {
	rows, err := r.q.Licenses(ctx, int64s(ids))
	return decodePlayers(column(rows, func(row queries.LicensesRow) queries.Player {
		return queries.Player{
			ID: row.ID, LastRaceAt: row.LastRaceAt, Rating: row.Rating, Deviation: row.Deviation, Volatility: row.Volatility,
			HighWater: row.HighWater, Races: row.Races, Sequence: row.Sequence, Grade: row.Grade, TopGrade: row.TopGrade,
			PromotedTo: row.PromotedTo, Deleted: row.Deleted, Form: row.Form,
		}
	}), err)
}

// Pilots returns every player who holds a license.
func (r Reader) Pilots(ctx context.Context) ([]domain.PlayerID, error) {
	ids, err := r.q.PilotIDs(ctx)
	return playerIDs(ids), err
}

// SaveLicenses stores the licenses of locked players, and adds to their histories
// and honors. A sequence only rises, so that of a player without a change may be left zero.
func (tx *Tx) SaveLicenses(ctx context.Context, calendar racing.SeasonRules, pilots []domain.Player, changes []domain.RatingChange) {
	if len(pilots) == 0 {
		return
	}
	type player = *domain.Player
	players := make([]player, len(pilots))
	for i := range pilots {
		players[i] = &pilots[i]
	}
	earned := map[domain.PlayerID]racing.Honors{}
	for i := range changes {
		if c := &changes[i]; c.Earned != (racing.Honors{}) {
			earned[c.Player] = earned[c.Player].Plus(c.Earned)
		}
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
		Seasons:      column(players, func(p player) int32 { return int32(calendar.At(p.License.LastRaceAt)) }),
		Grades:       column(players, func(p player) int16 { return int16(p.License.Grade) }),
		TopGrades:    column(players, func(p player) int16 { return int16(p.License.TopGrade) }),
		PromotedTos:  column(players, func(p player) int16 { return int16(p.License.PromotedTo) }),
		Forms:        column(players, func(p player) []byte { return p.License.Form.Pack() }),
		MoreWins:     column(players, func(p player) int32 { return int32(earned[p.ID].Wins) }),
		MorePodiums:  column(players, func(p player) int32 { return int32(earned[p.ID].Podiums) }),
	}))
	tx.addChanges(ctx, changes)
	tx.touch(ctx, false, column(players, func(p player) domain.PlayerID { return p.ID })...)
}
