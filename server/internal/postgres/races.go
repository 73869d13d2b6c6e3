package postgres

import (
	"context"
	"maps"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Races returns those of the races that exist.
func (r Reader) Races(ctx context.Context, ids []string) (map[string]domain.Race, error) {
	return racesByID(r.q.Races(ctx, ids))
}

// MountAdvantage returns the duels of a season that measure the mount advantage.
func (r Reader) MountAdvantage(ctx context.Context, season int) (racing.Tally, error) {
	row, err := r.q.MountAdvantage(ctx, int32(season))
	return racing.Tally{Duels: int(row.Duels), Wins: int(row.Wins)}, err
}

// Roll names the rows that some races concern. It may name one twice.
type Roll struct {
	Players   []domain.PlayerID
	Creatures []string
	Races     []string
}

// Add names a race, and the players and creatures of its entries.
func (r *Roll) Add(race string, entries []domain.Entry) {
	r.Races = append(r.Races, race)
	for _, e := range entries {
		if e.Player != 0 {
			r.Players = append(r.Players, e.Player)
		}
		if e.Creature != "" {
			r.Creatures = append(r.Creatures, e.Creature)
		}
	}
}

// LockRoster locks and loads the rows of a roll.
func (tx *Tx) LockRoster(ctx context.Context, needs Roll) (roster domain.Roster, err error) {
	if roster.Players, err = tx.LockPlayers(ctx, needs.Players); err != nil {
		return roster, err
	}
	if len(needs.Creatures) > 0 {
		if roster.Creatures, err = creaturesByID(tx.q.LockCreatures(ctx, needs.Creatures)); err != nil {
			return roster, err
		}
	}
	if roster.Races, err = racesByID(tx.q.LockRaces(ctx, needs.Races)); err != nil {
		return roster, err
	}

	// A race that is sent again may have a bot in place of a player who has been
	// deleted since. To accept that, the stored race's players are read too.
	var absent []domain.PlayerID
	for _, race := range roster.Races {
		for _, e := range race.Entries {
			if _, loaded := roster.Players[e.Player]; !loaded && e.Player != 0 {
				absent = append(absent, e.Player)
			}
		}
	}
	if len(absent) > 0 {
		others, err := tx.Players(ctx, absent)
		maps.Copy(roster.Players, others)
		return roster, err
	}
	return roster, nil
}
