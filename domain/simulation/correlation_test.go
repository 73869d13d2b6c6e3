package simulation

import (
	"math"
	"testing"
)

func TestRankCorrelationLooksAtOrderAlone(t *testing.T) {
	for _, c := range []struct {
		ys   []float64
		want float64
	}{
		{[]float64{1, 10, 100, 1e3, 1e9}, 1},
		{[]float64{5, 4, 3, 2, 1}, -1},
		{[]float64{2, 1, 3, 5, 4}, 0.8},                   // 1 − 6·4 / (5·24)
		{[]float64{5, 6, 7, 8, 7}, 8 / math.Sqrt(10*9.5)}, // The sevens share rank 3.5.
		{[]float64{7, 7, 7, 7, 7}, 0},
	} {
		if got := rankCorrelation([]float64{1, 2, 3, 4, 5}, c.ys); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("against %v the correlation is %v, want %v", c.ys, got, c.want)
		}
	}
}
