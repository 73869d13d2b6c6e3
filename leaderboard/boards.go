package leaderboard

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/redis/go-redis/v9"
	"golang.org/x/time/rate"

	"github.com/pitboard/pitboard/domain"
)

// Config says where the boards live and what they are a copy of.
type Config struct {
	// URL is a redis://, rediss:// or, for a single server, unix:// address.
	// Sentinels and cluster nodes past the first are "addr" parameters, and a
	// Sentinel set's primary is named by "master_name".
	URL string
	// Mode is "single", "sentinel" or "cluster". Default: "single".
	Mode string
	// League names the database, so that several can share one Redis. It must
	// not contain braces or the wildcards of a Redis pattern.
	League string
	// Record is the database.
	Record Record
	Rules  domain.Rules
	// Now is the league's clock. Default: [time.Now].
	Now func() time.Time
	// Log defaults to [slog.Default].
	Log *slog.Logger
	// Metrics is where to register the metrics. Default: nowhere.
	Metrics prometheus.Registerer
}

// Boards is one node's access to all rankings. It is safe for concurrent use.
type Boards struct {
	redis    redis.UniversalClient
	keys     keyspace
	db       Record
	rules    domain.Rules
	now      func() time.Time
	log      *slog.Logger
	metrics  metrics
	warnings rate.Sometimes

	// knownBatch is the highest batch that this node has heard of. A copy at a
	// lower one has been rolled back.
	knownBatch atomic.Int64
	// announced is the last batch for which this node woke its waiters.
	announced atomic.Int64
	// outage is why the boards cannot be read, or nil.
	outage atomic.Pointer[error]
	// owedWake is set by a failed read. Its caller may be waiting on [Boards.Changed]
	// to try again, and must be woken even if no board changes.
	owedWake atomic.Bool
	// backlog and openMarques are what the last poll of the database found.
	backlog     atomic.Pointer[backlog]
	openMarques atomic.Pointer[[]string]

	changes signal
	touches touches
}

// Open prepares the boards, which answer once [Boards.Run] has found or built
// a current copy. It fails if Redis is set up wrongly. It does not fail if Redis
// is down, since the database takes writes without it.
func Open(ctx context.Context, cfg Config) (*Boards, error) {
	client, err := newClient(cfg.URL, cfg.Mode)
	if err != nil {
		return nil, err
	}
	b := &Boards{
		redis:    client,
		keys:     newKeyspace(cfg.League),
		db:       cfg.Record,
		rules:    cfg.Rules,
		now:      cfg.Now,
		log:      cfg.Log,
		metrics:  newMetrics(cfg.Metrics),
		warnings: rate.Sometimes{Interval: warnInterval},
	}
	if b.now == nil {
		b.now = time.Now
	}
	if b.log == nil {
		b.log = slog.Default()
	}
	b.outage.Store(&errStarting)
	b.backlog.Store(&backlog{})

	if err := b.checkSetup(ctx); errors.Is(err, errSetup) {
		return nil, errors.Join(err, client.Close())
	}
	return b, nil
}

// Run follows the copy's changes, and projects whenever no other node does,
// until ctx ends. It keeps trying through any failure of Redis or the database.
func (b *Boards) Run(ctx context.Context) {
	recheck := make(chan struct{}, 1)
	var wg sync.WaitGroup
	wg.Go(func() {
		for ctx.Err() == nil {
			b.listen(ctx, recheck)
			pause(ctx, monitorInterval)
		}
	})
	wg.Go(func() { b.watch(ctx, recheck) })
	wg.Go(func() { b.project(ctx) })
	wg.Wait()
}

// Close releases the connections to Redis, once [Boards.Run] has returned.
func (b *Boards) Close() error {
	return b.redis.Close()
}

// pause waits for d, and reports false if ctx ended first.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
