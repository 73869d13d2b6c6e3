package postgres

import (
	"context"
	"errors"
	"maps"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Races returns those of the races that exist.
func (s *Store) Races(ctx context.Context, ids []string) (map[string]domain.Race, error) {
	return racesByID(s.read.Races(ctx, ids))
}

// RecordRaces opens and finishes races in order: all of them, or none.
func (s *Store) RecordRaces(ctx context.Context, reports []domain.Report) ([]domain.Race, error) {
	var needs roll
	for _, report := range reports {
		needs.add(report.ID, report.Entries)
	}
	return inPaddock(ctx, s, needs, func(p *domain.Paddock) ([]domain.Race, error) { return p.Record(reports) })
}

// OpenRace judges a lineup at the gates, and fixes it.
func (s *Store) OpenRace(ctx context.Context, lineup domain.Lineup) (domain.Race, error) {
	var needs roll
	needs.add(lineup.ID, lineup.Entries)
	return inPaddock(ctx, s, needs, func(p *domain.Paddock) (domain.Race, error) { return p.Open(lineup) })
}

// FinishRace rates an open race.
func (s *Store) FinishRace(ctx context.Context, id string, outcome domain.Outcome) (domain.Race, error) {
	// Whom to lock is only known from the race, whose entries never change.
	races, err := s.Races(ctx, []string{id})
	if err != nil {
		return domain.Race{}, err
	}
	race, found := races[id]
	if !found {
		return domain.Race{}, domain.NoSuchRace("id", id)
	}
	var needs roll
	needs.add(id, race.Entries)
	return inPaddock(ctx, s, needs, func(p *domain.Paddock) (domain.Race, error) { return p.Finish(id, outcome) })
}

// CancelRace drops an open race.
func (s *Store) CancelRace(ctx context.Context, id string) (domain.Race, error) {
	return inPaddock(ctx, s, roll{races: []string{id}}, func(p *domain.Paddock) (domain.Race, error) { return p.Cancel(id) })
}

// Paddock returns the players and creatures of some entries as they are now,
// for questions that store nothing.
func (s *Store) Paddock(ctx context.Context, entries []domain.Entry) (*domain.Paddock, error) {
	var needs roll
	needs.add("", entries)
	players, playersErr := s.Players(ctx, needs.players)
	creatures, creaturesErr := s.Creatures(ctx, needs.creatures)
	return s.paddock(domain.Roster{Players: players, Creatures: creatures}), errors.Join(playersErr, creaturesErr)
}

func (s *Store) paddock(loaded domain.Roster) *domain.Paddock {
	return &domain.Paddock{Rules: s.rules.Racing, Key: s.recordKey, Now: s.now(), Loaded: loaded}
}

// MountAdvantage returns the duels of a season that measure the mount advantage.
func (s *Store) MountAdvantage(ctx context.Context, season int) (racing.Tally, error) {
	row, err := s.read.MountAdvantage(ctx, int32(season))
	return racing.Tally{Duels: int(row.Duels), Wins: int(row.Wins)}, err
}

// A roll names the rows that some races concern. It may name one twice.
type roll struct {
	players   []domain.PlayerID
	creatures []string
	races     []string
}

func (r *roll) add(race string, entries []domain.Entry) {
	r.races = append(r.races, race)
	for _, e := range entries {
		if e.Player != 0 {
			r.players = append(r.players, e.Player)
		}
		if e.Creature != "" {
			r.creatures = append(r.creatures, e.Creature)
		}
	}
}

// lockRoster locks and loads the rows of a roll.
func (tx *txn) lockRoster(ctx context.Context, needs roll) (roster domain.Roster, err error) {
	if roster.Players, err = tx.lockPlayers(ctx, needs.players); err != nil {
		return roster, err
	}
	if len(needs.creatures) > 0 {
		if roster.Creatures, err = creaturesByID(tx.LockCreatures(ctx, needs.creatures)); err != nil {
			return roster, err
		}
	}
	if roster.Races, err = racesByID(tx.LockRaces(ctx, needs.races)); err != nil {
		return roster, err
	}

	// A repeat may send a bot for a player who has been deleted. Such players
	// are only read, and need no lock.
	var absent []int64
	for _, race := range roster.Races {
		for _, e := range race.Entries {
			if _, loaded := roster.Players[e.Player]; !loaded && e.Player != 0 {
				absent = append(absent, int64(e.Player))
			}
		}
	}
	if len(absent) > 0 {
		others, err := playersByID(tx.Players(ctx, absent))
		maps.Copy(roster.Players, others)
		return roster, err
	}
	return roster, nil
}
