package transport

import "sync/atomic"

// update is one state of a live query, encoded once for all its subscribers.
type update struct {
	payload []byte
	failure *result // set instead when the query cannot run, which ends it
}

func newUpdate(r result) *update {
	if r.failed() {
		return &update{failure: &r}
	}
	return &update{payload: r.encode()}
}

// subscriber is one client of a live query. It has no queue and no goroutine:
// whoever finds it idle writes to it, and what is written is the newest state.
type subscriber struct {
	latest *atomic.Pointer[update]
	to     sink
	busy   atomic.Bool
	sent   atomic.Pointer[update]
}

// catchUp returns at once if another goroutine is writing to s, which then
// looks for a newer state when its write is over.
func (s *subscriber) catchUp() {
	for s.sent.Load() != s.latest.Load() && s.busy.CompareAndSwap(false, true) {
		switch u := s.latest.Load(); {
		case s.sent.Swap(u) == u:
		case u.failure != nil:
			s.to.fail(*u.failure)
		default:
			s.to.next(u.payload)
		}
		s.busy.Store(false)
	}
}

// broadcast brings subscribers up to date in the background.
//
// Workers take subscribers from one list. Each starts a spare before its first
// write, and the scheduler runs that spare only when a processor is free, as
// one is when a worker blocks on a slow client. So a broadcast takes about a
// goroutine for each processor and each slow client, and nobody waits for those.
func broadcast(audience []*subscriber) {
	if len(audience) == 0 {
		return
	}
	var taken atomic.Int64
	var work func()
	work = func() {
		for spare := false; ; spare = true {
			n := int(taken.Add(1))
			if n > len(audience) {
				return
			}
			if !spare && n < len(audience) {
				go work()
			}
			audience[n-1].catchUp()
		}
	}
	go work()
}
