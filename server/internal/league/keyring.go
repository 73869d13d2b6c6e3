package league

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/pitboard/pitboard/domain"
)

const (
	// keyringLifetime is how long a node trusts what it has read of the keys.
	keyringLifetime = 500 * time.Millisecond
	// keyringGap is the least time between two reads, however many unknown keys are tried.
	keyringGap = 25 * time.Millisecond
	// keyringPatience is how long a caller waits for the keys.
	keyringPatience = 5 * time.Second
)

// A keyring is a node's copy of the stored keys. It is read again on demand: when
// it is too old to be trusted, and when it lacks a key, which may be new. So a node
// that cannot reach the database accepts no stored key, and an idle one asks nothing.
type keyring struct {
	// read returns the keys by the hash of their secret.
	read   func(context.Context) (map[string]domain.Key, error)
	latest atomic.Pointer[keyReading]
	// turn holds an item while a caller reads.
	turn chan struct{}
}

// A keyReading has all that was committed before it began, or else an error and no keys.
type keyReading struct {
	began time.Time
	keys  map[string]domain.Key
	err   error
}

func newKeyring(read func(context.Context) (map[string]domain.Key, error)) *keyring {
	r := &keyring{read: read, turn: make(chan struct{}, 1)}
	r.latest.Store(&keyReading{})
	return r
}

func (r *keyring) find(ctx context.Context, hash string) (_ domain.Key, found bool, _ error) {
	latest := r.latest.Load()
	if key, found := latest.keys[hash]; found && time.Since(latest.began) < keyringLifetime {
		return key, true, nil
	}
	keys, err := r.readAfresh(ctx)
	key, found := keys[hash]
	return key, found, err
}

// readAfresh returns a reading that began after the call did. Callers who wait together share one.
func (r *keyring) readAfresh(ctx context.Context) (map[string]domain.Key, error) {
	asked := time.Now()
	waiting, cancel := context.WithTimeout(ctx, keyringPatience)
	defer cancel()
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-waiting.Done():
		return nil, waiting.Err()
	}
	latest := r.latest.Load()
	if latest.began.After(asked) {
		return latest.keys, latest.err
	}
	time.Sleep(keyringGap - time.Since(latest.began))

	// Others share the result, so the read goes on if this caller leaves.
	reading, cancel := context.WithTimeout(context.WithoutCancel(ctx), keyringPatience)
	defer cancel()
	next := &keyReading{began: time.Now()}
	if next.keys, next.err = r.read(reading); next.err != nil {
		next.keys = nil
	}
	r.latest.Store(next)
	return next.keys, next.err
}
