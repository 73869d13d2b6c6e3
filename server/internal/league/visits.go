package league

import (
	"sync"
	"time"
)

// A visitBook holds when callers were last seen until a background job stores that,
// so that a query writes nothing. One that finds no room, or is lost with its
// node, is noted again at the caller's next request.
type visitBook[Caller comparable] struct {
	mu      sync.Mutex
	waiting map[Caller]time.Time
}

func (b *visitBook[Caller]) note(caller Caller, now time.Time, room int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.waiting == nil {
		b.waiting = map[Caller]time.Time{}
	}
	if len(b.waiting) < room {
		b.waiting[caller] = now
	}
}

func (b *visitBook[Caller]) take() (seen map[Caller]time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	seen, b.waiting = b.waiting, nil
	return seen
}
