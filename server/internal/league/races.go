package league

import (
	"context"
	"errors"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// RecordRaces opens and finishes races in order: all of them, or none.
func (l *League) RecordRaces(ctx context.Context, reports []domain.Report) ([]domain.Race, error) {
	call := &raceCall{reports: reports}
	for _, report := range reports {
		call.add(report.Lineup)
	}
	return inPaddock(ctx, l, call, func(p *domain.Paddock) ([]domain.Race, error) { return p.Record(reports) })
}

// OpenRace judges a lineup at the gates, and fixes it.
func (l *League) OpenRace(ctx context.Context, lineup domain.Lineup) (domain.Race, error) {
	call := &raceCall{}
	call.add(lineup)
	return inPaddock(ctx, l, call, func(p *domain.Paddock) (domain.Race, error) { return p.Open(lineup) })
}

// FinishRace rates an open race.
func (l *League) FinishRace(ctx context.Context, id string, outcome domain.Outcome) (domain.Race, error) {
	// Only the race says whom to lock. Its entries change only when a deleted
	// player gets a stand-in, who needs no lock, so it can be read first.
	races, err := l.Races(ctx, []string{id})
	if err != nil {
		return domain.Race{}, err
	}
	race, found := races[id]
	if !found {
		return domain.Race{}, domain.NoSuchRace("id", id)
	}
	call := &raceCall{}
	call.add(race.Lineup)
	return inPaddock(ctx, l, call, func(p *domain.Paddock) (domain.Race, error) { return p.Finish(id, outcome) })
}

// CancelRace drops an open race. It joins no group, since it is logged in its caller's name.
func (l *League) CancelRace(ctx context.Context, id string) (race domain.Race, err error) {
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		roster, err := tx.LockRoster(ctx, postgres.Roll{Races: []string{id}})
		if err != nil {
			return err
		}
		paddock := l.paddock(roster)
		if race, err = paddock.Cancel(id); err != nil {
			return err
		}
		tx.SavePaddock(ctx, paddock)
		l.audit(ctx, tx, domain.Act{Subject: id, Before: domain.Facts{"status": roster.Races[id].Status}, After: domain.Facts{"status": race.Status}})
		return nil
	})
	return race, err
}

// Paddock returns the players and creatures of some entries as they are now,
// for questions that store nothing.
func (l *League) Paddock(ctx context.Context, entries []domain.Entry) (*domain.Paddock, error) {
	var needs postgres.Roll
	needs.Add("", entries)
	players, playersErr := l.Players(ctx, needs.Players)
	creatures, creaturesErr := l.Creatures(ctx, needs.Creatures)
	return l.paddock(domain.Roster{Players: players, Creatures: creatures}), errors.Join(playersErr, creaturesErr)
}

func (l *League) paddock(loaded domain.Roster) *domain.Paddock {
	return &domain.Paddock{Rules: l.rules.Racing, Key: l.recordKey, Now: l.now(), Loaded: loaded}
}

// A raceCall is one caller's work on a paddock.
type raceCall struct {
	needs       postgres.Roll
	tournaments []string
	// reports are those that the call records, whose gates may be judged as of a past time.
	reports []domain.Report
	work    func(*domain.Paddock)
}

// add notes what a race needs to have loaded.
func (c *raceCall) add(race domain.Lineup) {
	c.needs.Add(race.ID, race.Entries)
	if race.Tournament != "" {
		c.tournaments = append(c.tournaments, race.Tournament)
	}
}

func (c *raceCall) size() int { return max(len(c.needs.Players), len(c.needs.Races)) }

// inPaddock runs work on the locked rows that it needs, and stores what it changes.
func inPaddock[T any](ctx context.Context, l *League, call *raceCall, work func(*domain.Paddock) (T, error)) (T, error) {
	var result, none T
	var refusal error
	call.work = func(p *domain.Paddock) { result, refusal = work(p) }
	if err := l.races.do(ctx, call); err != nil {
		return none, err
	}
	return result, refusal
}

// runRaces is the transaction of a group of calls.
func (l *League) runRaces(ctx context.Context, tx *postgres.Tx, calls []*raceCall) error {
	var needs postgres.Roll
	var tournaments []string
	for _, c := range calls {
		tournaments = append(tournaments, c.tournaments...)
		needs.Players = append(needs.Players, c.needs.Players...)
		needs.Creatures = append(needs.Creatures, c.needs.Creatures...)
		needs.Races = append(needs.Races, c.needs.Races...)
	}
	roster, err := tx.LockRoster(ctx, needs)
	if err != nil {
		return err
	}
	paddock := l.paddock(roster)
	if paddock.Tournaments, err = l.tournamentsIn(ctx, tx.Reader, tournaments); err != nil {
		return err
	}
	var late []domain.Moment
	for _, c := range calls {
		late = append(late, paddock.LateEntries(c.reports)...)
	}
	if paddock.Past, err = tx.LicensesAt(ctx, late); err != nil {
		return err
	}
	for _, c := range calls {
		c.work(paddock)
	}
	if err := feedRaces(ctx, tx, paddock); err != nil {
		return err
	}
	tx.SavePaddock(ctx, paddock)
	markSeasonsStale(ctx, tx, paddock)
	return l.logRaces(ctx, tx, paddock)
}
