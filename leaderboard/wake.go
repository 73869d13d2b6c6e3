package leaderboard

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/pitboard/pitboard/domain"
)

// calendarInterval is how often the clock is asked whether a season or a month
// has ended. A timer set for the end would miss it if the clock jumped.
const calendarInterval = 100 * time.Millisecond

// Changed returns a channel that is closed when any board may next have
// changed: by a write, by the end of a season or month, or by becoming
// available or unavailable. Take it before reading, so as to miss nothing.
func (b *Boards) Changed() <-chan struct{} {
	return b.changes.next()
}

// Touched returns a channel that receives soon after each write that concerns
// a player, public or not, and whenever news of one may have been missed. While
// Redis is down it stays silent, so a caller also polls slowly. Call stop when done.
func (b *Boards) Touched(player domain.PlayerID) (touched <-chan struct{}, stop func()) {
	return b.touches.watch(player)
}

// listen turns notices and the calendar into wake-ups, until ctx ends or
// go-redis gives the subscription up.
func (b *Boards) listen(ctx context.Context, recheck chan<- struct{}) {
	subscription := b.redis.Subscribe(ctx, b.keys.notices())
	defer subscription.Close()
	messages := subscription.ChannelWithSubscriptions()
	calendar := time.NewTicker(calendarInterval)
	defer calendar.Stop()

	periods := b.periodsAt(b.now())
	for {
		select {
		case <-ctx.Done():
			return
		case <-calendar.C:
			if current := b.periodsAt(b.now()); current != periods {
				periods = current
				b.changes.fire()
			}
		case message, open := <-messages:
			if !open {
				return
			}
			if notice, ok := message.(*redis.Message); ok {
				batch, players := parseNotice(notice.Payload)
				b.noteBatch(batch)
				b.announced.Store(batch)
				b.touches.wake(players)
			} else {
				b.touches.wakeAll() // The subscription is new, and any number of notices may have been missed.
			}
			b.changes.fire()
			if b.Ready() != nil {
				nudge(recheck)
			}
		}
	}
}

// periods names a season and a month by their boards.
type periods [2]domain.Board

func (b *Boards) periodsAt(t time.Time) periods {
	return periods{b.rules.PilotsBoard(t), domain.MonthlyGainBoard(t)}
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

// touches holds the watchers of each player.
type touches struct {
	mu       sync.Mutex
	watchers map[domain.PlayerID]map[chan struct{}]struct{}
}

func (t *touches) watch(player domain.PlayerID) (<-chan struct{}, func()) {
	ch := make(chan struct{}, 1)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.watchers == nil {
		t.watchers = map[domain.PlayerID]map[chan struct{}]struct{}{}
	}
	if t.watchers[player] == nil {
		t.watchers[player] = map[chan struct{}]struct{}{}
	}
	t.watchers[player][ch] = struct{}{}

	return ch, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.watchers[player], ch)
		if len(t.watchers[player]) == 0 {
			delete(t.watchers, player)
		}
	}
}

func (t *touches) wake(players []domain.PlayerID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, player := range players {
		for ch := range t.watchers[player] {
			nudge(ch)
		}
	}
}

func (t *touches) wakeAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, watchers := range t.watchers {
		for ch := range watchers {
			nudge(ch)
		}
	}
}

// nudge leaves a wake-up in ch unless one is waiting there.
func nudge(ch chan<- struct{}) {
	select {
	case ch <- struct{}{}:
	default:
	}
}
