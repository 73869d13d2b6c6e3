package document

import (
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

const (
	// A parsed document takes up to about a hundred times the room of its text.
	documentCacheBytes  = 1 << 20
	persistedCacheBytes = 4 << 20
)

// textCache keeps what clients' documents were turned into. It is bounded by
// the length of their text, since a count would let a few huge ones fill memory.
type textCache[V any] struct {
	capacity int

	mu      sync.Mutex
	used    int
	entries *simplelru.LRU[string, sized[V]]
}

type sized[V any] struct {
	value V
	bytes int
}

func newTextCache[V any](capacity int) *textCache[V] {
	entries, _ := simplelru.NewLRU[string, sized[V]](math.MaxInt, nil) // fails only on a size below 1
	return &textCache[V]{capacity: capacity, entries: entries}
}

func (c *textCache[V]) get(key string) (V, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry, ok := c.entries.Get(key)
	return entry.value, ok
}

// add keeps a value, unless it is so large that it would push many others out.
func (c *textCache[V]) add(key string, value V, bytes int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if bytes > c.capacity/16 || c.entries.Contains(key) {
		return
	}
	c.entries.Add(key, sized[V]{value, bytes})
	c.used += bytes
	for c.used > c.capacity {
		_, oldest, _ := c.entries.RemoveOldest()
		c.used -= oldest.bytes
	}
}
