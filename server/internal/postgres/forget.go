package postgres

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/recount"
)

const racesPerStatement = 1000

// Unforgotten returns up to limit deleted players whose id is still in their races.
func (r Reader) Unforgotten(ctx context.Context, limit int) ([]domain.PlayerID, error) {
	ids, err := r.q.Unforgotten(ctx, int32(limit))
	return playerIDs(ids), err
}

// Forget puts a stand-in wherever the past names a deleted player, so that their
// races can still be recounted and the other pilots keep their ranks. It needs
// the lock on the history, and does nothing for a player who is forgotten already.
func (tx *Tx) Forget(ctx context.Context, id, standIn domain.PlayerID) error {
	tx.HoldOffArchive(ctx)
	if _, queued, err := optional(tx.q.TakeUnforgotten(ctx, int64(id))); !queued {
		return err
	}
	entered, err := tx.q.TakeEnteredRaces(ctx, int64(id))
	if err != nil {
		return err
	}
	slices.Sort(entered)
	for ids := range slices.Chunk(entered, racesPerStatement) {
		if err := tx.replaceInRaces(ctx, ids, id, standIn); err != nil {
			return err
		}
	}
	tx.check(tx.q.PassToStandIn(ctx, queries.PassToStandInParams{ID: int64(id), StandIn: int64(standIn)}))
	return nil
}

func (tx *Tx) replaceInRaces(ctx context.Context, ids []string, id, standIn domain.PlayerID) error {
	races, err := racesByID(tx.q.LockRaces(ctx, ids))
	if err != nil {
		return err
	}
	logged, err := tx.LoggedRaces(ctx, ids)
	if err != nil {
		return err
	}
	for _, race := range races {
		if i := slices.IndexFunc(race.Entries, func(e domain.Entry) bool { return e.Player == id }); i >= 0 {
			race.Entries[i].Player = standIn
		}
	}
	logged = slices.DeleteFunc(logged, Logged.LacksSheet)
	for _, l := range logged {
		if i := slices.IndexFunc(l.Entries, func(e recount.Entry) bool { return e.Player == id }); i >= 0 {
			l.Entries[i].Player = standIn
		}
	}
	tx.check(tx.q.UpdateRaces(ctx, queries.UpdateRacesParams{Ids: ids, Races: jsonColumn(tx, ids, func(id string) raceDoc { return docOf(races[id]) })}))
	tx.SaveSheets(ctx, logged)
	return nil
}
