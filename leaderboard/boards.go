package leaderboard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel/trace"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
	"github.com/pitboard/pitboard/server/wait"
)

// formatVersion is that of the keys, members and rows in Redis, the engine's included. Raise
// it with any change to them: a copy of another version is never read, and is rebuilt.
const formatVersion = 5

// Config says where the boards live and what they are a copy of.
type Config struct {
	// URL is a redis://, rediss:// or, for a single server, unix:// address.
	// Sentinels and cluster nodes past the first are "addr" parameters, and a
	// Sentinel set's primary is named by "master_name".
	URL string
	// Mode is "single", "sentinel" or "cluster". Default: "single".
	Mode string
	// PrimaryReads keeps reads off the replicas of a Sentinel set or a cluster.
	PrimaryReads bool
	// League names the database, so that several can share one Redis. It must
	// not contain braces or the wildcards of a Redis pattern.
	League string

	Database Database
	Archive  Archive
	Rules    domain.Rules
	// Now is the league's clock. Default: [time.Now].
	Now func() time.Time
	// Log defaults to [slog.Default].
	Log *slog.Logger
	// Metrics is where to register the metrics. Default: nowhere.
	Metrics prometheus.Registerer
	// Traces is nil while they are off.
	Traces trace.TracerProvider
}

// Boards is one node's access to all rankings. It is safe for concurrent use.
//
// The players' boards and the creatures' each have a hash slot and a projector of
// their own, so either can be unavailable while the other serves.
type Boards struct {
	players, creatures *engine.Engine
	archive            Archive
	changes            wait.Signal
	rules              domain.Rules
	now                func() time.Time

	// openMarques is what the last poll of the database found.
	openMarques atomic.Pointer[[]string]
	touches     touches
}

// Open prepares the boards, which answer once [Boards.Run] has found or built
// a current copy. It fails if Redis is set up wrongly. It does not fail if Redis
// is down, since the database takes writes without it.
func Open(ctx context.Context, cfg Config) (*Boards, error) {
	rules, err := fingerprint(cfg.Rules)
	if err != nil {
		return nil, err
	}
	b := &Boards{archive: cfg.Archive, rules: cfg.Rules, now: cfg.Now}
	if b.now == nil {
		b.now = time.Now
	}
	log := cmp.Or(cfg.Log, slog.Default())
	policyUnknown := sync.OnceFunc(func() {
		log.Warn("Redis does not tell its maxmemory-policy through INFO; make sure that it is noeviction or one of volatile-*, or a board may silently lose its rows")
	})
	open := func(f Family, declared *engine.Family, source func(Loader) engine.Source, hooks engine.Hooks) (*engine.Engine, error) {
		return engine.Open(ctx, engine.Config{
			URL: cfg.URL, Mode: cfg.Mode, PrimaryReads: cfg.PrimaryReads, Tag: f.tag(cfg.League),
			Family: declared, Database: familyDatabase{cfg.Database, f, source}, Rules: rules, Version: formatVersion,
			Changes: &b.changes, Hooks: hooks, PolicyUnknown: policyUnknown,
			Now: b.now, Log: log.With("of", string(f)),
			Metrics: prometheus.WrapRegistererWithPrefix(prefixes[f].metrics, cfg.Metrics), Traces: cfg.Traces,
		})
	}

	b.players, err = open(Players, b.playerFamily(), b.playerSource, engine.Hooks{
		Heard: b.touches.wake, Missed: b.touches.wakeAll,
		Polled: func(ctx context.Context) (bool, error) { return b.refreshMarques(ctx, cfg.Database) },
	})
	if err != nil {
		return nil, err
	}
	b.creatures, err = open(Creatures, b.creatureFamily(), b.creatureSource, engine.Hooks{})
	if err != nil {
		return nil, errors.Join(err, b.players.Close())
	}
	return b, nil
}

// fingerprint returns a short text that differs between any two sets of rules.
func fingerprint(rules domain.Rules) (string, error) {
	rules.Racing.Season.FirstStartsAt = rules.Racing.Season.FirstStartsAt.UTC()
	encoded, err := json.Marshal(rules)
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8]), err
}

// Run follows the copy's changes, and projects whenever no other node does,
// until ctx ends. It keeps trying through any failure of Redis or the database.
func (b *Boards) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { b.players.Run(ctx) })
	running.Go(func() { b.creatures.Run(ctx) })
	running.Wait()
}

// Close releases the connections to Redis, once [Boards.Run] has returned.
func (b *Boards) Close() error { return errors.Join(b.players.Close(), b.creatures.Close()) }

// Ready returns nil if the players' boards could be read a moment ago, and
// otherwise the error that reading one gives.
func (b *Boards) Ready() error { return b.players.Ready() }

// CreaturesReady is [Boards.Ready] for the creatures' boards.
func (b *Boards) CreaturesReady() error { return b.creatures.Ready() }

// WaitReady returns when all boards can be read, or with the reason why they
// cannot when ctx ends.
func (b *Boards) WaitReady(ctx context.Context) error {
	return cmp.Or(b.players.WaitReady(ctx), b.creatures.WaitReady(ctx))
}

// CatchUp returns when this node's boards of players show every write that was
// committed before the call. It fails as unavailable at once if they are, and when ctx ends.
// However many callers wait, they share one poll of the database at a time.
func (b *Boards) CatchUp(ctx context.Context) error { return b.players.CatchUp(ctx) }

// Changed returns a channel that is closed when any board may next have
// changed: by a write, by the end of a season or month, or by becoming
// available or unavailable. Take it before reading, so as to miss nothing.
func (b *Boards) Changed() <-chan struct{} { return b.changes.Next() }

// Wake tells this node's subscribers of a change that the outbox does not know, such as one in the [Archive].
func (b *Boards) Wake() { b.changes.Fire() }

// Pace holds a write back while a working projector is far behind, for a time
// that depends on how many players' results the write holds. Call it before the
// write takes any lock, and never for one that takes a player off the boards.
func (b *Boards) Pace(ctx context.Context, players int) {
	engine.Pace(ctx, players, b.players, b.creatures)
}
