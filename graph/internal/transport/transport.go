// Package transport carries GraphQL over HTTP, websockets and server-sent
// events, bounds what one client may ask, and shares one execution of a board
// among all the clients that want it.
//
// Every protocol takes the same steps: admit the caller, prepare the operation
// from its parameters, then run it. An operation runs in one of four ways:
//
//   - a query whose only roots are boards is answered from a brief cache;
//   - a board subscription is a live query, run again when a board changes;
//   - any other subscription is a stream of its own, in order;
//   - the rest run once, for their caller.
package transport

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/executor"
	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/gzhttp"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/rs/cors"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/pitboard/pitboard/domain"
)

// Config is what a [Handler] needs. The first four fields are required.
type Config struct {
	Schema graphql.ExecutableSchema

	// Authenticate returns ctx with the token's holder attached, and whether
	// the token is a service key. It is called for each HTTP request and each
	// websocket operation, with an empty token when none was sent. It must know
	// a service key even when ctx is cancelled: that is how an address past its
	// rate limit is asked about without touching a store.
	Authenticate func(ctx context.Context, token string) (_ context.Context, service bool, err error)

	// Scope attaches what lives for one execution or one subscription event.
	Scope func(context.Context) context.Context

	// Changed returns a channel that is closed at the next change of any board.
	Changed func() <-chan struct{}

	// Shortcut, unless nil, may give the JSON for a field's resolved value, and
	// so spare the executor the fields under it. Those still count as work.
	Shortcut func(ctx context.Context, value any) (_ graphql.Marshaler, fields int)

	// RateLimit is the requests a second allowed to each address. The other
	// per-address limits grow with it, and 0 turns them all off.
	RateLimit int
	// MaxSockets caps websockets and event streams together. 0 means no cap.
	MaxSockets int
	// TrustedProxies lists the addresses and CIDR ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
	// AllowedOrigins lists the origins of the pages that may call. Empty means any.
	AllowedOrigins []string

	// Log defaults to [slog.Default].
	Log *slog.Logger
	// Metrics may be nil.
	Metrics prometheus.Registerer
}

// Handler serves one GraphQL endpoint.
type Handler struct {
	cfg       Config
	timing    timing
	schema    *ast.Schema
	executor  *executor.Executor
	documents *textCache[*document]
	persisted *textCache[string]
	answers   answerCache
	live      *liveQueries
	addresses *addresses
	metrics   *metrics
	cors      *cors.Cors
	entry     http.Handler
	compress  func(http.Handler) http.HandlerFunc
	upgrader  websocket.Upgrader

	// life ends at Shutdown, and every long connection with it.
	life    context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu      sync.Mutex
	sockets int
}

// New returns a running handler. End it with [Handler.Shutdown].
func New(cfg Config) (*Handler, error) { return newHandler(cfg, defaultTiming) }

func newHandler(cfg Config, t timing) (*Handler, error) {
	if cfg.Schema == nil || cfg.Authenticate == nil || cfg.Scope == nil || cfg.Changed == nil {
		return nil, errors.New("transport: Schema, Authenticate, Scope and Changed are required")
	}
	if cfg.Log == nil {
		cfg.Log = slog.Default()
	}
	addresses, err := newAddresses(cfg.RateLimit, cfg.TrustedProxies)
	if err != nil {
		return nil, err
	}
	compress, err := gzhttp.NewWrapper(gzhttp.MinSize(compressFrom))
	if err != nil {
		return nil, fmt.Errorf("set up compression: %w", err)
	}
	h := &Handler{
		cfg:       cfg,
		timing:    t,
		schema:    cfg.Schema.Schema(),
		executor:  executor.New(cfg.Schema),
		documents: newTextCache[*document](documentCacheBytes),
		persisted: newTextCache[string](persistedCacheBytes),
		answers:   answerCache{lifetime: t.answerLifetime},
		addresses: addresses,
		metrics:   newMetrics(cfg.Metrics),
		compress:  compress,
		cors: cors.New(cors.Options{
			AllowedOrigins: cfg.AllowedOrigins,
			AllowedMethods: []string{http.MethodGet, http.MethodPost},
			AllowedHeaders: []string{"*"},
			ExposedHeaders: []string{"Retry-After"},
			MaxAge:         7200,
		}),
	}
	h.executor.SetErrorPresenter(h.presentFieldError)
	h.executor.SetRecoverFunc(recovered)
	h.entry = h.cors.Handler(http.HandlerFunc(h.serveRequest))
	h.upgrader = h.newUpgrader()
	h.life, h.stop = context.WithCancel(context.Background())
	h.live = newLiveQueries(h)
	changed := cfg.Changed()
	h.running.Go(func() { h.live.watch(changed) })
	return h, nil
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if websocket.IsWebSocketUpgrade(r) {
		h.serveSocket(w, r)
		return
	}
	h.entry.ServeHTTP(w, r)
}

// Shutdown tells websocket and event-stream clients to reconnect, and waits
// until they are gone or ctx ends. Plain requests are still answered, so call
// it before [http.Server.Shutdown], which would wait on the event streams.
func (h *Handler) Shutdown(ctx context.Context) error {
	h.mu.Lock()
	h.stop()
	h.mu.Unlock()

	done := make(chan struct{})
	go func() {
		h.running.Wait()
		close(done)
	}()
	select {
	case <-done:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("close subscribers: %w", ctx.Err())
	}
}

// openSocket takes a place for a long connection, which closeSocket gives back.
func (h *Handler) openSocket(c caller) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch {
	case h.life.Err() != nil:
		return domain.Errorf(domain.CodeUnavailable, "", "this server is shutting down; connect again")
	case h.cfg.MaxSockets > 0 && h.sockets >= h.cfg.MaxSockets:
		return domain.Errorf(domain.CodeUnavailable, "", "this server is at its limit of %d sockets; connect again later", h.cfg.MaxSockets)
	}
	if err := h.addresses.hold(c); err != nil {
		return err
	}
	h.sockets++
	h.running.Add(1)
	h.metrics.sockets.Inc()
	return nil
}

func (h *Handler) closeSocket(c caller) {
	h.addresses.release(c)
	h.mu.Lock()
	h.sockets--
	h.mu.Unlock()
	h.metrics.sockets.Dec()
	h.running.Done()
}
