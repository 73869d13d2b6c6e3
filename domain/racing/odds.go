package racing

import (
	"cmp"
	"math"
	"slices"

	"github.com/pitboard/pitboard/domain/glicko"
)

// WinChances returns each pilot's chance to finish ahead of all the other
// pilots. A bot is nil, and gets zero. The chances add up to 1.
//
// If each place goes to one of those left in proportion to their strengths, the odds against
// winning a race are the sum of the odds against winning each of its duels.
func (r Rules) WinChances(pilots []*Pilot) []float64 {
	chances, strengths, system := make([]float64, len(pilots)), make([]glicko.Rating, len(pilots)), r.system()
	for i, p := range pilots {
		if p != nil {
			strengths[i] = glicko.Rating{Value: p.Rating, Deviation: math.Hypot(p.Deviation, r.License.LuckDeviation)}
		}
	}

	var total float64
	for i, p := range pilots {
		if p == nil {
			continue
		}
		var against float64
		for j, rival := range pilots {
			if rival != nil && j != i {
				against += system.OddsAgainst(strengths[i], strengths[j])
			}
		}
		chances[i] = 1 / (1 + against)
		total += chances[i]
	}
	// Each duel is discounted for its own uncertainty, so the sum is only near 1.
	for i, p := range pilots {
		if p != nil {
			chances[i] /= total
		}
	}
	return chances
}

// DeltaByPlace returns how pilot i's rating would move for each place in the field. The
// other pilots finish in order of rating, or else of entry, and the bots behind them.
func (r Rules) DeltaByPlace(pilots []*Pilot, i int) []float64 {
	p, deltas := pilots[i], make([]float64, len(pilots))
	rivals := slices.DeleteFunc(slices.Concat(pilots[:i], pilots[i+1:]), func(rival *Pilot) bool { return rival == nil })
	if len(rivals) == 0 {
		return deltas
	}
	slices.SortStableFunc(rivals, func(a, b *Pilot) int { return cmp.Compare(b.Rating, a.Rating) })

	duels := make([]glicko.Game, 0, len(rivals))
	for ahead := range deltas {
		duels = duels[:0]
		for k, rival := range rivals {
			duel := glicko.Game{Opponent: rival.glicko(), Weight: 1 / float64(len(rivals))}
			if k >= ahead {
				duel.Score = 1
			}
			duels = append(duels, duel)
		}
		// This leaves the duels in the order that they are summed in, which saves sorting a large field many times.
		lost := min(ahead, len(duels))
		slices.Reverse(duels[:lost])
		slices.Reverse(duels[lost:])
		deltas[ahead] = r.afterDuels(*p, duels).Rating - p.Rating
	}
	return deltas
}
