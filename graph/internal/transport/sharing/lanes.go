package sharing

import "github.com/pitboard/pitboard/graph/internal/transport/admission"

// lanesCompared is how many of a live query's addresses are tried for a short queue.
const lanesCompared = 8

// lanes counts a live query's subscribers by their lane.
type lanes map[*admission.Lane]int

func (ls lanes) remove(l *admission.Lane) {
	if ls[l]--; ls[l] == 0 {
		delete(ls, l)
	}
}

// quietest returns a subscriber's lane with a short queue, so that nobody waits
// longer because a busy address has subscribed to the same query.
func (ls lanes) quietest() (best *admission.Lane) {
	if ls[nil] > 0 {
		return nil
	}
	compared := 0
	for l := range ls {
		if best == nil || l.Queued() < best.Queued() {
			best = l
		}
		if compared++; compared == lanesCompared {
			break
		}
	}
	return best
}
