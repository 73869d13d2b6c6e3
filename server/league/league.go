// Package league opens a league, which is one service for each feature. Each of those has a
// package of its own below this one, with its use cases and their SQL side by side.
//
// A write is one transaction: lock the rows, ask domain, store what it returns. A read
// changes nothing. Work that only the passing of time makes due is done by a method that
// the server calls again and again, and any number of nodes may do so at once.
//
// A service's methods are for the API and the jobs. A package's functions take a
// transaction or a reader, and are for the features that build on it.
package league

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"log/slog"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/accounts"
	"github.com/pitboard/pitboard/server/league/advantage"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/bank"
	"github.com/pitboard/pitboard/server/league/contests"
	"github.com/pitboard/pitboard/server/league/corrections"
	"github.com/pitboard/pitboard/server/league/creatures"
	"github.com/pitboard/pitboard/server/league/feed"
	"github.com/pitboard/pitboard/server/league/keys"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/projection"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
	"github.com/pitboard/pitboard/server/league/rounds"
	"github.com/pitboard/pitboard/server/league/rulebook"
	"github.com/pitboard/pitboard/server/league/standings"
	"github.com/pitboard/pitboard/server/league/tournaments"
	"github.com/pitboard/pitboard/server/league/webhooks"
)

// Config says which database a [League] is kept in, and under which rules.
type Config struct {
	DB *pg.Store
	// Rules may leave the season's start and length zero, to take those stored.
	Rules domain.Rules
	// ParseRules reads the text of a rules file that is to be tried.
	ParseRules func(text string) (domain.Rules, error)
	// RecordKey signs the Race Record. If it is nil, a key is kept in the database.
	RecordKey ed25519.PrivateKey
	// Redis, unless nil, is asked whether another database uses the league's id.
	Redis Redis
	// ServiceKeys have every scope. They are all equally valid, so that one can be rotated.
	ServiceKeys []string
	Log         *slog.Logger
}

// League is one node's access to a league. It is safe for concurrent use.
type League struct {
	// Rules are those in force, with the stored calendar.
	Rules domain.Rules

	Accounts    *accounts.Service
	Advantage   *advantage.Service
	Audit       *audit.Service
	Bank        *bank.Service
	Contests    *contests.Service
	Corrections *corrections.Service
	Creatures   *creatures.Service
	Feed        *feed.Service
	Keys        *keys.Service
	Players     *players.Service
	RaceLog     *racelog.Service
	Races       *races.Service
	Rounds      *rounds.Service
	Standings   *standings.Service
	Tournaments *tournaments.Service
	Webhooks    *webhooks.Service

	db  *pg.Store
	log *slog.Logger
	id  string
}

// Open returns the league in a migrated database, and creates it if the database is new.
func Open(ctx context.Context, cfg Config) (*League, error) {
	db := cfg.DB
	l := &League{Rules: cfg.Rules, db: db, log: cfg.Log}
	rules := &l.Rules
	var stored queries.League
	var ruleSet int32
	err := db.Write(ctx, func(ctx context.Context, tx *pg.Tx) (err error) {
		if stored, err = establish(ctx, tx, db.Address(), cfg); err != nil {
			return err
		}
		l.Rules, ruleSet, err = rulebook.Adopt(ctx, tx, cfg.Rules)
		return err
	})
	if err == nil && cfg.Redis != nil {
		if stored, err = l.claimKeys(ctx, cfg.Redis); err == nil {
			err = l.openWithdrawals(ctx, cfg.Redis, stored)
		}
	}
	if err != nil {
		return nil, err
	}
	key := recordKey(cfg.RecordKey, stored)
	if l.Creatures, err = creatures.Open(ctx, db, key); err != nil {
		return nil, err
	}
	l.id, l.RaceLog = stored.ID, racelog.New(db, rules, cfg.ParseRules)
	l.Contests, err = contests.Open(ctx, db, rules)
	if err := cmp.Or(err, l.RaceLog.RefreshCount(ctx)); err != nil {
		return nil, err
	}
	if l.Keys, err = keys.Open(ctx, db, stored.HashSecret, cfg.ServiceKeys); err != nil {
		return nil, err
	}
	if l.Webhooks, err = webhooks.Open(ctx, db, cfg.ServiceKeys); err != nil {
		return nil, err
	}
	l.Tournaments, l.Standings = tournaments.New(db, l.Contests), standings.New(db, rules, ruleSet, l.Contests)
	l.Accounts, l.Players = accounts.New(db, rules, stored.HashSecret, l.Standings), players.New(db, rules)
	l.Audit, l.Feed = audit.New(db), feed.New(db, rules)
	l.Bank = bank.New(db, rules)
	l.Advantage = advantage.New(db, &rules.Racing)
	l.Corrections = corrections.New(db, rules, key, cfg.Log)
	if l.Races, err = races.Start(ctx, db, rules, ruleSet, key); err != nil {
		return nil, err
	}
	l.Rounds = rounds.Start(db, rules, ruleSet, l.Bank)
	return l, nil
}

// establish stores what all of a league's nodes must agree on, as far as the database lacks it, and returns what then stands.
func establish(ctx context.Context, tx *pg.Tx, address string, cfg Config) (queries.League, error) {
	stated := cfg.Rules.Racing.Season
	if stated.FirstStartsAt.IsZero() {
		stated.FirstStartsAt = racing.MondayBefore(tx.Now())
	}
	tx.Check(tx.CreateLeague(ctx, queries.CreateLeagueParams{
		ID: newID(), Address: address, HashSecret: randomBytes(sha256.Size),
		FirstSeasonStartsAt: stated.FirstStartsAt, SeasonSeconds: int64(cmp.Or(stated.Length, racing.DefaultRules().Season.Length) / time.Second),
	}))
	if cfg.RecordKey == nil {
		tx.Check(tx.KeepRecordSeed(ctx, randomBytes(ed25519.SeedSize)))
	}
	return tx.League(ctx)
}

// Close stops the league's writers. The database stays open.
func (l *League) Close() {
	l.Races.Stop()
	l.Rounds.Stop()
}

// DatabaseAvailable reports whether PostgreSQL answered, and took writes, when it was last asked.
func (l *League) DatabaseAvailable() bool { return l.db.Ready() }

func randomBytes(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}

// BoardLag returns the age of the oldest write that is not on the boards, or zero.
func (l *League) BoardLag(ctx context.Context) (time.Duration, error) {
	return projection.Lag(ctx, l.db.Reader)
}

// Chores says which of the background jobs have work to do.
type Chores = queries.ChoresRow

// Chores asks with one statement, so that an idle node costs the database little.
func (l *League) Chores(ctx context.Context) (Chores, error) {
	now := l.db.Now()
	return l.db.Chores(ctx, queries.ChoresParams{Now: now, IdleSince: now.Add(-l.Rules.Quiz.Rounds.IdleLimit)})
}
