package sharing

import "time"

// This file decides when each live query runs. All of it needs Live.mu.

const (
	// queriesPerGap is how many queries of a group add one Gap to the rest of each,
	// up to Rest. So a small group follows every change, and a large one runs less often.
	queriesPerGap = 300

	// One execution serves this many queries at most, and fewer if their costs add up to more than batchCost.
	batchQueries = 250
	batchCost    = 25_000
)

// refresh has a group's queries executed again. However many calls come while one runs, it runs only once more.
func (l *Live) refresh(g *group) {
	for _, q := range g.queries {
		q.stale = true
	}
	l.schedule(g)
}

// schedule queues the stale queries. One whose own player has changed goes first, and any other once it has rested.
func (l *Live) schedule(g *group) {
	rested := time.Now().Add(-min(l.cfg.Rest, l.cfg.Gap*time.Duration(len(g.queries)/queriesPerGap)))
	resting := false
	for _, q := range g.queries {
		select {
		case <-q.touched:
			g.hurry(q)
		default:
		}
		switch {
		case !q.stale || q.place != nil:
		case q.ranAt.After(rested):
			resting = true
		default:
			q.place = g.queue.PushBack(q)
		}
	}
	if resting {
		l.scheduleIn(g, l.cfg.Gap*3/2) // While boards keep changing, the next refresh comes first.
	}
	l.start(g)
}

func (l *Live) scheduleIn(g *group, wait time.Duration) {
	if g.timer != nil {
		g.timer.Reset(wait)
		return
	}
	g.timer = time.AfterFunc(wait, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.schedule(g)
	})
}

// hurry puts a query at the head of the queue.
func (g *group) hurry(q *liveQuery) {
	g.unqueue(q)
	q.place = g.queue.PushFront(q)
}

func (g *group) unqueue(q *liveQuery) {
	if q.place != nil {
		g.queue.Remove(q.place)
		q.place = nil
	}
}

// take removes the queries of the next execution from the queue.
func (g *group) take() []*liveQuery {
	batch := make([]*liveQuery, min(g.queue.Len(), batchQueries, max(1, batchCost/g.op.Cost)))
	now := time.Now()
	for i := range batch {
		q, _ := g.queue.Front().Value.(*liveQuery)
		g.unqueue(q)
		q.stale, q.ranAt, batch[i] = false, now, q
	}
	return batch
}
