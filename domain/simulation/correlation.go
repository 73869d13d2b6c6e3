package simulation

import (
	"math"
	"slices"
	"sort"
)

// rankCorrelation returns Spearman's ρ, and 0 when all values on either side are equal.
func rankCorrelation(xs, ys []float64) float64 {
	var xy, xx, yy float64
	xRanks, yRanks := centeredRanks(xs), centeredRanks(ys)
	for i, x := range xRanks {
		y := yRanks[i]
		xy, xx, yy = xy+x*y, xx+x*x, yy+y*y
	}
	if xx == 0 || yy == 0 {
		return 0
	}
	return xy / math.Sqrt(xx*yy)
}

// centeredRanks returns each value's rank less the mean rank. Equal values
// share the mean of their ranks.
func centeredRanks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranks := make([]float64, len(values))
	for i, v := range values {
		below := sort.SearchFloat64s(sorted, v)
		above := len(sorted) - sort.Search(len(sorted), func(j int) bool { return sorted[j] > v })
		ranks[i] = float64(below-above) / 2
	}
	return ranks
}
