// Package league holds the use cases: what happens when a player signs up, a
// race arrives or a season ends. Each file is named for its noun.
//
// A write is one transaction: lock the rows, ask domain, store what it returns.
// A read changes nothing. Work that only the passing of time makes due is done
// by a method that the server calls again and again, and any number of nodes may
// do so at once.
package league

import (
	"context"
	"crypto/ed25519"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// Config says which database a [League] is kept in, and under which rules.
type Config struct {
	Store *postgres.Store
	// Rules may leave the season's start and length zero, to take those stored.
	Rules domain.Rules
	// ParseRules reads the text of a rules file, for [League.SimulateLeague].
	ParseRules func(text string) (domain.Rules, error)
	// RecordKey signs the Race Record. If it is nil, a key is kept in the database.
	RecordKey ed25519.PrivateKey
	Now       func() time.Time
	Log       *slog.Logger
}

// League is one node's access to a league. It is safe for concurrent use.
type League struct {
	// Reader serves the reads that need no rule, clock or secret.
	postgres.Reader
	store *postgres.Store
	// aside is for the work on the history.
	aside *postgres.Store
	clock func() time.Time
	log   *slog.Logger

	charter   postgres.Charter
	rules     domain.Rules
	ruleSet   postgres.RuleSet
	names     domain.NameFilter
	recordKey ed25519.PrivateKey

	parseRules func(text string) (domain.Rules, error)

	races    *groupCommit[*raceCall]
	moves    *groupCommit[*move]
	queue    *postgres.Queue
	catalogs catalogCache
	keyring  *keyring
	keyUses  visitBook[string]
	archived passes

	visits        visitBook[domain.PlayerID]
	storingVisits sync.Mutex

	raceCount atomic.Int32

	tournaments *lru.Cache[string, domain.Tournament]

	feedEnd feedEnd
	// fedSeason was the current season when this node last made sure that the feed has the end of all earlier ones.
	fedSeason atomic.Int64
}

// Open returns the league in a database, and creates it if the database is new.
func Open(ctx context.Context, cfg Config) (*League, error) {
	l := &League{
		Reader: cfg.Store.Reader, store: cfg.Store, aside: cfg.Store.Aside(), clock: cfg.Now, log: cfg.Log,
		rules: cfg.Rules, names: cfg.Rules.Names.Filter(), recordKey: cfg.RecordKey, parseRules: cfg.ParseRules,
		feedEnd: feedEnd{turn: make(chan struct{}, 1)}, keyring: newKeyring(cfg.Store.ServiceKeysByHash),
	}
	l.tournaments, _ = lru.New[string, domain.Tournament](keptTournaments) // It fails only for a size below 1.
	if err := l.adoptCharter(ctx); err != nil {
		return nil, err
	}
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		tx.StartFeedSeason(ctx, l.season())
		l.ruleSet, err = tx.KeepRules(ctx, l.rules)
		return err
	})
	if err != nil {
		return nil, err
	}
	// After an upgrade, no stored pseudonym is guarded against look-alikes until it has been read.
	if err := l.ReadPseudonyms(ctx); err != nil {
		return nil, err
	}
	if err := l.RefreshRaceCount(ctx); err != nil {
		return nil, err
	}
	if l.queue, err = l.aside.StartQueue(ctx, correctionDeadline, l.runCorrections); err != nil {
		return nil, err
	}
	l.races = startGroupCommit(cfg.Store, l.runRaces)
	l.moves = startGroupCommit(cfg.Store, l.makeMoves)
	return l, nil
}

// Close stops the league's writers and its worker. The store stays open.
func (l *League) Close() {
	l.queue.Stop()
	l.races.stop()
	l.moves.stop()
}

// ID returns the random id that the league was given when it was created.
func (l *League) ID() string { return l.charter.ID }

// Rules returns the rules in force, with the stored calendar.
func (l *League) Rules() domain.Rules { return l.rules }

// now returns the time as the database would give it back.
func (l *League) now() time.Time { return l.clock().UTC().Truncate(time.Microsecond) }

// each returns one value for each item.
func each[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}
