package sharing

import (
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain"
)

// start has a group's queues worked off, by one goroutine at a time. It needs l.mu.
func (l *Live) start(g *group) {
	if g.running || !l.hasWork(g) {
		return
	}
	g.running = true
	l.running.Go(func() {
		for l.runOnce(g) {
		}
	})
}

func (l *Live) hasWork(g *group) bool { return g.waiting() && l.life.Err() == nil }

// runOnce waits for a turn, executes the next queries of a group, and reports whether more is waiting.
func (l *Live) runOnce(g *group) (again bool) {
	l.mu.Lock()
	lane := g.lanes.quietest()
	l.mu.Unlock()
	defer lane.Enter()()
	l.turns <- struct{}{}
	defer func() { <-l.turns }()

	l.mu.Lock()
	if g.running = l.hasWork(g); !g.running {
		l.mu.Unlock()
		return false
	}
	batch, memory := g.take(), g.memory
	players, newcomers := make([]string, len(batch)), make([][]*subscriber, len(batch))
	for i, q := range batch {
		players[i], newcomers[i] = q.player, slices.Collect(maps.Keys(q.joining))
	}
	l.mu.Unlock()

	states := l.cfg.Run(l.life, g.op, players, memory)
	updates := make([]*update, len(batch))
	for i, q := range batch {
		updates[i] = after(q.latest.Load(), states[i])
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if states[0].Has(domain.CodeUnavailable) { // One execution's states have the same errors.
		for _, q := range batch {
			q.stale = true
		}
		l.scheduleIn(g, l.cfg.Retry)
	} else if l.life.Err() == nil {
		g.memory = states[0].Memory
		var audience []*subscriber
		for i, q := range batch {
			audience = l.publish(audience, g, q, updates[i], newcomers[i])
		}
		broadcast(audience)
	}
	g.running = l.hasWork(g)
	return g.running
}

// publish makes u a query's latest update, and adds those who lack it to an audience:
// the newcomers, and everyone if it differs from the last.
func (l *Live) publish(audience []*subscriber, g *group, q *liveQuery, u *update, newcomers []*subscriber) []*subscriber {
	if u.failure != nil {
		l.remove(g, q)
		newcomers = slices.Collect(maps.Keys(q.joining))
	}
	newcomers = slices.DeleteFunc(newcomers, func(s *subscriber) bool {
		_, waiting := q.joining[s]
		return !waiting
	})
	for _, s := range newcomers {
		delete(q.joining, s)
		q.members[s] = struct{}{}
	}
	if last := q.latest.Swap(u); last != nil && last.number == u.number {
		return append(audience, newcomers...)
	}
	return slices.AppendSeq(slices.Grow(audience, len(q.members)), maps.Keys(q.members))
}
