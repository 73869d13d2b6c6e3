// Package races takes a studio's races, rates them, and lists them.
//
// A race is stored once, as a packed row of races. Each of its entries has a line in
// the logbook, by which a pilot's or a creature's races are found in order of time.
// The line also holds the rating change that the race caused.
//
// Calls share transactions through a [pg.GroupCommit]. Each transaction takes two
// round trips: one locks and reads all that its races need, and one stores and commits.
package races

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/creatures"
	"github.com/pitboard/pitboard/server/league/players"
)

// Service serves the races of one league.
type Service struct {
	db      *pg.Store
	rules   *domain.Rules
	ruleSet int32
	// earliest is for [paddock.Paddock.Earliest].
	earliest time.Time
	// key signs the Race Record.
	key   ed25519.PrivateKey
	calls *pg.GroupCommit[*call]
}

// Start returns the service of a database, with its writers running. RuleSet is the id of the rules.
func Start(ctx context.Context, db *pg.Store, rules *domain.Rules, ruleSet int32, key ed25519.PrivateKey) (*Service, error) {
	earliest, _, err := pg.Optional(db.EarliestRating(ctx))
	if err != nil {
		return nil, err
	}
	s := &Service{db: db, rules: rules, ruleSet: ruleSet, earliest: earliest, key: key}
	s.calls = pg.StartGroupCommit(db, s.run)
	return s, nil
}

// Stop stops the writers.
func (s *Service) Stop() { s.calls.Stop() }

// Record opens and finishes races: all of them, or none.
func (s *Service) Record(ctx context.Context, reports []paddock.Report) ([]paddock.Race, error) {
	c := &call{}
	for _, report := range reports {
		c.add(report.Lineup, report.StatedAt)
		c.moments = append(c.moments, report.Moments()...)
	}
	return inPaddock(ctx, s, c, func(p *paddock.Paddock) ([]paddock.Race, error) { return p.Record(reports) })
}

// Open judges a lineup at the gates, and fixes it.
func (s *Service) Open(ctx context.Context, lineup paddock.Lineup) (paddock.Race, error) {
	c := &call{}
	c.add(lineup, nil)
	return inPaddock(ctx, s, c, func(p *paddock.Paddock) (paddock.Race, error) { return p.Open(lineup) })
}

// Finish finishes an open race.
func (s *Service) Finish(ctx context.Context, id string, outcome paddock.Outcome) (paddock.Race, error) {
	// Only the race says whom to lock. Its entries change only when a deleted
	// player gets a stand-in, whose races are always late, so it can be read first.
	stored, err := s.ByID(ctx, []string{id})
	race, found := stored[id]
	if !found {
		return race, cmp.Or(err, paddock.NoSuchRace("id", id))
	}
	c := &call{}
	c.add(race.Lineup, outcome.StatedAt)
	return inPaddock(ctx, s, c, func(p *paddock.Paddock) (paddock.Race, error) { return p.Finish(id, outcome) })
}

// Cancel drops an open race. It joins no group, since it is logged in its caller's name.
func (s *Service) Cancel(ctx context.Context, id string) (race paddock.Race, err error) {
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		stored, err := decodeAll(tx.LockRaces(ctx, []string{id}))
		if err != nil {
			return err
		}
		p := paddock.Paddock{Loaded: paddock.Roster{Races: stored}}
		if race, err = p.Cancel(id); err != nil {
			return err
		}
		Save(ctx, tx, slice.Values(p.Writes.Races))
		audit.Log(ctx, tx, staff.Act{Kind: staff.OnRace, Subject: id, Before: staff.Facts{"status": stored[id].Status}, After: staff.Facts{"status": race.Status}})
		return nil
	})
	return race, err
}

// Paddock returns the players and creatures of some entries as they are now, for questions that store nothing.
func (s *Service) Paddock(ctx context.Context, entries []paddock.Entry) (*paddock.Paddock, error) {
	loaded, err := entrants(ctx, s.db.Reader, entries, Pilots)
	return &paddock.Paddock{Rules: &s.rules.Racing, Now: s.db.Now(), Loaded: loaded}, err
}

// Entrants returns the players and creatures of some entries.
func Entrants(ctx context.Context, from pg.Reader, entries []paddock.Entry) (paddock.Roster, error) {
	return entrants(ctx, from, entries, players.ByID)
}

type playerReader func(context.Context, pg.Reader, []domain.PlayerID) (map[domain.PlayerID]domain.Player, error)

func entrants(ctx context.Context, from pg.Reader, entries []paddock.Entry, read playerReader) (roster paddock.Roster, err error) {
	var n needs
	n.add(paddock.Lineup{Entries: entries}, nil)
	if roster.Players, err = read(ctx, from, n.players); err == nil {
		roster.Creatures, err = creatures.ByID(ctx, from, n.creatures)
	}
	return roster, err
}
