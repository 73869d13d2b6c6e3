package sharing

import "github.com/pitboard/pitboard/graph/internal/transport/admission"

// lanesCompared is how many of a live query's addresses are tried for a short queue.
const lanesCompared = 8

// lanes counts the subscribers of a live query, or of a group, by their lane.
type lanes map[*admission.Lane]int

func (ls lanes) remove(l *admission.Lane) {
	if ls[l]--; ls[l] == 0 {
		delete(ls, l)
	}
}

// quietest returns a subscriber's lane with a short queue, so that nobody waits
// longer because a busy address has subscribed to the same query.
func (ls lanes) quietest() *admission.Lane {
	if ls[nil] > 0 {
		return nil
	}
	return ls.least((*admission.Lane).Queued)
}

// smallestIn returns a subscriber's lane that has few subscribers in a group, for the same reason.
func (ls lanes) smallestIn(group lanes) *admission.Lane {
	return ls.least(func(l *admission.Lane) int { return group[l] })
}

func (ls lanes) least(load func(*admission.Lane) int) (best *admission.Lane) {
	compared := 0
	for l := range ls {
		if compared == 0 || load(l) < load(best) {
			best = l
		}
		if compared++; compared == lanesCompared {
			break
		}
	}
	return best
}
