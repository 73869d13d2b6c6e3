package transport

import (
	"bytes"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// liveQueries runs each distinct board subscription once for all its
// subscribers: when one joins, when a board changes, and on a slow poll.
type liveQueries struct {
	h     *Handler
	turns chan struct{} // bounds the executions under way

	mu      sync.Mutex // also guards every liveQuery's plain fields
	queries map[liveKey]*liveQuery
}

type liveKey struct{ document, operation, variables string }

type liveQuery struct {
	key    liveKey
	op     *operation
	latest atomic.Pointer[update]

	members map[*subscriber]struct{}
	// joining wait for an execution that began after they came. The latest
	// result may be old without our knowing, if a store has just gone down.
	joining map[*subscriber]struct{}
	lanes   lanes
	running bool
	stale   bool // something changed since the last execution began
	retry   *time.Timer
}

func newLiveQueries(h *Handler) *liveQueries {
	return &liveQueries{
		h:       h,
		turns:   make(chan struct{}, 4*runtime.GOMAXPROCS(0)), // executions mostly wait on a store
		queries: map[liveKey]*liveQuery{},
	}
}

// watch refreshes every query when a board changes, until shutdown.
func (l *liveQueries) watch(changed <-chan struct{}) {
	h := l.h
	for {
		select {
		case <-changed:
		case <-time.After(h.timing.poll):
		case <-h.life.Done():
			return
		}
		changed = h.cfg.Changed() // before executing, so that no change falls in between
		l.mu.Lock()
		for _, q := range l.queries {
			l.refresh(q)
		}
		l.mu.Unlock()

		select {
		case <-time.After(h.timing.refreshGap):
		case <-h.life.Done():
			return
		}
	}
}

// join subscribes a client to op's results, until it calls leave.
func (l *liveQueries) join(op *operation, to sink) (leave func()) {
	key := liveKey{op.doc.text, op.definition.Name, string(mustMarshal(op.variables))}
	lane := l.h.addresses.lane(op.caller)
	l.mu.Lock()
	defer l.mu.Unlock()
	q := l.queries[key]
	if q == nil {
		q = &liveQuery{key: key, op: op, lanes: lanes{}, members: map[*subscriber]struct{}{}, joining: map[*subscriber]struct{}{}}
		l.queries[key] = q
		l.h.metrics.liveQueries.Inc()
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
func (l *liveQueries) active(q *liveQuery) bool {
	return l.queries[q.key] == q && l.h.life.Err() == nil
}

func (l *liveQueries) remove(q *liveQuery) {
	if l.queries[q.key] == q {
		delete(l.queries, q.key)
		l.h.metrics.liveQueries.Dec()
	}
}

// refresh has q executed again. Requests that come while it waits or runs make one more run.
func (l *liveQueries) refresh(q *liveQuery) {
	q.stale = true
	if !q.running && l.active(q) {
		q.running = true
		l.h.running.Go(func() {
			for l.runOnce(q) {
			}
		})
	}
}

// runOnce waits for a turn, executes q, and reports whether it must run again.
func (l *liveQueries) runOnce(q *liveQuery) (again bool) {
	l.mu.Lock()
	lane := q.lanes.quietest()
	l.mu.Unlock()
	defer lane.enter()()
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
	r := l.h.executeShared(l.h.life, q.op)
	u := newUpdate(r)

	l.mu.Lock()
	defer l.mu.Unlock()
	if r.has(domain.CodeUnavailable) {
		l.retryLater(q)
	} else if l.active(q) {
		l.publish(q, u, newcomers)
	}
	q.running = q.stale
	return q.stale
}

func (l *liveQueries) retryLater(q *liveQuery) {
	if q.retry != nil {
		q.retry.Reset(l.h.timing.retry)
		return
	}
	q.retry = time.AfterFunc(l.h.timing.retry, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.refresh(q)
	})
}

// publish sends u to the newcomers, and to everyone if it differs from the last.
func (l *liveQueries) publish(q *liveQuery, u *update, newcomers []*subscriber) {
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
