// Package sharing runs a board operation once for all the clients that want it.
// [Answers] shares the answer to a query for a moment, and [Live] shares each
// new result of a subscription.
package sharing

import (
	"bytes"
	"context"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

// LiveConfig is what [Live] needs. Only RaceVersions and Metrics may be nil.
type LiveConfig struct {
	// Run executes a subscription anonymously, for its current result.
	Run func(context.Context, *document.Operation) execution.Result
	// Changed returns a channel that is closed at the next change of any board.
	Changed func() <-chan struct{}
	// RaceVersions returns a text for each race, which changes when the race does.
	RaceVersions func(ctx context.Context, ids []string) (map[string]string, error)
	// QuickPoll is the pause between two looks at the races, and at the league.
	QuickPoll time.Duration

	// Gap is the shortest time between two refreshes of all the queries, and Poll the longest.
	Gap, Poll time.Duration
	// Retry is the wait before a query that found a store down runs again.
	Retry time.Duration

	Metrics prometheus.Registerer
}

// Live runs each distinct subscription to a board, a race or the league, called a live
// query, once for all its subscribers. Each runs when one joins. A board's also runs when any
// board changes and on a slow poll, a race's when that race changes, and the league's on a quick poll.
type Live struct {
	cfg     LiveConfig
	life    context.Context
	running sync.WaitGroup
	turns   chan struct{} // bounds the executions under way
	count   prometheus.Gauge

	mu      sync.Mutex // also guards every liveQuery's fields, except latest
	queries map[document.Key]*liveQuery
}

type liveQuery struct {
	key    document.Key
	op     *document.Operation
	latest atomic.Pointer[update]
	// race is empty unless the query follows one, and version is that race's when it was last refreshed.
	race, version string

	members map[*subscriber]struct{}
	// joining holds new subscribers, until an execution that began after they came
	// has ended. They are not sent the latest result, which may be out of date if
	// a store has just gone down.
	joining map[*subscriber]struct{}
	lanes   lanes
	running bool
	stale   bool // something changed since the last execution began
	retry   *time.Timer
}

// StartLive returns a Live that runs until life ends.
func StartLive(life context.Context, cfg LiveConfig) *Live {
	l := &Live{
		cfg: cfg, life: life, queries: map[document.Key]*liveQuery{},
		turns: make(chan struct{}, 4*runtime.GOMAXPROCS(0)), // executions mostly wait on a store
		count: promauto.With(cfg.Metrics).NewGauge(prometheus.GaugeOpts{
			Name: "pitboard_live_selections",
			Help: "Distinct board, race and league subscriptions, each executed once for all its subscribers.",
		}),
	}
	changed := cfg.Changed()
	l.running.Go(func() { l.watch(changed) })
	if cfg.RaceVersions != nil {
		l.running.Go(l.watchRaces)
		l.running.Go(l.watchLeague)
	}
	return l
}

// Wait returns when l's life has ended and its last execution is over. Nobody may join any more.
func (l *Live) Wait() { l.running.Wait() }

// watch refreshes every board's query when a board changes, until shutdown.
func (l *Live) watch(changed <-chan struct{}) {
	for {
		select {
		case <-changed:
		case <-time.After(l.cfg.Poll):
		case <-l.life.Done():
			return
		}
		changed = l.cfg.Changed() // before executing, so that no change falls in between
		l.mu.Lock()
		for _, q := range l.queries {
			if q.race == "" && !q.op.FollowsLeague() {
				l.refresh(q)
			}
		}
		l.mu.Unlock()

		select {
		case <-time.After(l.cfg.Gap):
		case <-l.life.Done():
			return
		}
	}
}

// Join subscribes a client to op's results, until it calls leave.
func (l *Live) Join(op *document.Operation, to execution.Sink) (leave func()) {
	key := op.Key()
	lane := op.Caller.Lane()
	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.queries[key]
	if q == nil {
		q = &liveQuery{key: key, op: op, race: op.Race(), lanes: lanes{}, members: map[*subscriber]struct{}{}, joining: map[*subscriber]struct{}{}}
		l.queries[key] = q
		l.count.Inc()
	}
	q.lanes[lane]++
	s := &subscriber{latest: &q.latest, to: to}
	q.joining[s] = struct{}{}
	l.refresh(q)

	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		q.lanes.remove(lane)
		delete(q.members, s)
		delete(q.joining, s)
		if len(q.members)+len(q.joining) == 0 {
			l.remove(q)
		}
	}
}

// active reports whether q is still wanted. Like remove and refresh, it needs l.mu.
func (l *Live) active(q *liveQuery) bool {
	return l.queries[q.key] == q && l.life.Err() == nil
}

func (l *Live) remove(q *liveQuery) {
	if l.queries[q.key] == q {
		delete(l.queries, q.key)
		l.count.Dec()
	}
}

// refresh has q executed again. However many calls come while it runs, it runs only once more.
func (l *Live) refresh(q *liveQuery) {
	q.stale = true
	if !q.running && l.active(q) {
		q.running = true
		l.running.Go(func() {
			for l.runOnce(q) {
			}
		})
	}
}

// runOnce waits for a turn, executes q, and reports whether it must run again.
func (l *Live) runOnce(q *liveQuery) (again bool) {
	l.mu.Lock()
	lane := q.lanes.quietest()
	l.mu.Unlock()
	defer lane.Enter()()
	l.turns <- struct{}{}
	defer func() { <-l.turns }()

	l.mu.Lock()
	q.stale = false
	newcomers := slices.Collect(maps.Keys(q.joining))
	active := l.active(q)
	l.mu.Unlock()
	if !active {
		return false
	}
	r := l.cfg.Run(l.life, q.op)
	u := newUpdate(r)

	l.mu.Lock()
	defer l.mu.Unlock()
	if r.Has(domain.CodeUnavailable) {
		l.retryLater(q)
	} else if l.active(q) {
		l.publish(q, u, newcomers)
	}
	q.running = q.stale
	return q.stale
}

func (l *Live) retryLater(q *liveQuery) {
	if q.retry != nil {
		q.retry.Reset(l.cfg.Retry)
		return
	}
	q.retry = time.AfterFunc(l.cfg.Retry, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.refresh(q)
	})
}

// publish sends u to the newcomers, and to everyone if it differs from the last.
func (l *Live) publish(q *liveQuery, u *update, newcomers []*subscriber) {
	if u.failure != nil {
		l.remove(q)
		newcomers = slices.Collect(maps.Keys(q.joining))
	}
	audience := slices.DeleteFunc(newcomers, func(s *subscriber) bool {
		_, waiting := q.joining[s]
		return !waiting
	})
	for _, s := range audience {
		delete(q.joining, s)
		q.members[s] = struct{}{}
	}
	if last := q.latest.Load(); last == nil || !bytes.Equal(last.payload, u.payload) {
		q.latest.Store(u)
		audience = slices.AppendSeq(make([]*subscriber, 0, len(q.members)), maps.Keys(q.members))
	}
	broadcast(audience)
}
