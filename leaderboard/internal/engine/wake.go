package engine

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// calendarInterval is how often the clock is asked whether a period
// has ended. A timer set for the end would miss it if the clock jumped.
const calendarInterval = 100 * time.Millisecond

// Changed returns a channel that is closed when any board may next have
// changed: by a write, by the end of a period, or by becoming
// available or unavailable. Take it before reading, so as to miss nothing.
func (e *Engine) Changed() <-chan struct{} {
	return e.changes.next()
}

// listen turns notices and the calendar into wake-ups, until ctx ends or
// go-redis gives the subscription up.
func (e *Engine) listen(ctx context.Context, recheck chan<- struct{}) {
	subscription := e.redis.Subscribe(ctx, e.keys.notices())
	defer subscription.Close()
	messages := subscription.ChannelWithSubscriptions()
	calendar := time.NewTicker(calendarInterval)
	defer calendar.Stop()

	periods := e.periodsAt(e.now())
	for {
		select {
		case <-ctx.Done():
			return
		case <-calendar.C:
			if current := e.periodsAt(e.now()); current != periods {
				periods = current
				e.changes.fire()
			}
		case message, open := <-messages:
			if !open {
				return
			}
			if notice, ok := message.(*redis.Message); ok {
				batch, members := parseNotice(notice.Payload)
				e.noteBatch(batch)
				e.announced.Store(batch)
				e.heard(members)
			} else {
				e.missed() // The subscription is new, and any number of notices may have been missed.
			}
			e.changes.fire()
			if e.Ready() != nil {
				select {
				case recheck <- struct{}{}:
				default:
				}
			}
		}
	}
}

// signal wakes all its waiters at once, by closing the channel that they share.
type signal struct {
	mu sync.Mutex
	ch chan struct{}
}

func (s *signal) next() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ch == nil {
		s.ch = make(chan struct{})
	}
	return s.ch
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ch != nil {
		close(s.ch)
		s.ch = nil
	}
}
