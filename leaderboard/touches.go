package leaderboard

import (
	"sync"

	"github.com/pitboard/pitboard/domain"
)

// Touched returns a channel that receives soon after each write that concerns
// a player, public or not, and whenever news of one may have been missed. While
// Redis is down it stays silent, so a caller also polls slowly. Call stop when done.
func (b *Boards) Touched(player domain.PlayerID) (touched <-chan struct{}, stop func()) {
	return b.touches.watch(player)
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

// wake takes the players' members, run together.
func (t *touches) wake(members string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for ; len(members) >= memberSize; members = members[memberSize:] {
		for ch := range t.watchers[playerOf(members[:memberSize])] {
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
