package sharing

import (
	"sync/atomic"

	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

// update is one state of a live query, encoded once for all its subscribers.
type update struct {
	payload []byte
	failure *execution.Result // set instead when the query cannot run, which ends it
}

func newUpdate(r execution.Result) *update {
	if r.Failed() {
		return &update{failure: &r}
	}
	return &update{payload: r.Encode()}
}

// subscriber is one client of a live query. It has no queue and no goroutine:
// any goroutine of a broadcast that finds it idle writes the newest state to it.
type subscriber struct {
	latest *atomic.Pointer[update]
	to     execution.Sink
	busy   atomic.Bool
	sent   atomic.Pointer[update]
}

// catchUp sends s the newest state. If another goroutine is writing to s, it
// returns at once: that goroutine checks for a newer state after its write.
func (s *subscriber) catchUp() {
	for s.sent.Load() != s.latest.Load() && s.busy.CompareAndSwap(false, true) {
		switch u := s.latest.Load(); {
		case s.sent.Swap(u) == u:
		case u.failure != nil:
			s.to.Fail(*u.failure)
		default:
			s.to.Next(u.payload)
		}
		s.busy.Store(false)
	}
}

// broadcast brings subscribers up to date in the background.
//
// Workers take subscribers from one list. Each worker starts one more before its
// first write. The scheduler runs the new one only when a processor is free, for
// example because a worker is blocked on a slow client. So a broadcast takes about
// one goroutine for each processor and each slow client, and a slow client delays nobody.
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
