package transport

import "sync/atomic"

const (
	laneWidth = 2
	// lanesCompared is how many of a live query's addresses are tried for a short queue.
	lanesCompared = 8
)

// lane is where one address's live queries queue before they ask for a turn,
// so that its many cannot crowd out another's few. A nil lane has no queue.
type lane struct {
	places chan struct{}
	queued atomic.Int32
}

func newLane() *lane { return &lane{places: make(chan struct{}, laneWidth)} }

// enter waits for a place, and returns the function that gives it back.
func (l *lane) enter() (leave func()) {
	if l == nil {
		return func() {}
	}
	l.queued.Add(1)
	l.places <- struct{}{}
	return func() {
		<-l.places
		l.queued.Add(-1)
	}
}

// lanes counts a live query's subscribers by their lane.
type lanes map[*lane]int

func (ls lanes) remove(l *lane) {
	if ls[l]--; ls[l] == 0 {
		delete(ls, l)
	}
}

// quietest lets a query go by any of its subscribers, so that sharing it with a busy address costs nothing.
func (ls lanes) quietest() (best *lane) {
	if ls[nil] > 0 {
		return nil
	}
	compared := 0
	for l := range ls {
		if best == nil || l.queued.Load() < best.queued.Load() {
			best = l
		}
		if compared++; compared == lanesCompared {
			break
		}
	}
	return best
}
