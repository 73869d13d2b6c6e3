package racing

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestMatchmakingGroupsByDivisionAndLeavesTheOddOneWaiting(t *testing.T) {
	heats, waiting := Matchmake([]Candidate{
		{DivisionII, 1500}, {DivisionI, 1700}, {DivisionI, 1500}, {DivisionI, 1210},
		{DivisionII, 1400}, {DivisionI, 1200}, {DivisionI, 1690}, {T0, 1500},
	}, 2)
	equal(t, "the heats", fmt.Sprint(heats), "[{I [5 3]} {I [6 1]} {II [4 0]}]")
	equal(t, "those waiting", fmt.Sprint(waiting), "[2 7]")
}

func TestAmongEqualsTheLastToQueueWait(t *testing.T) {
	_, waiting := Matchmake(slices.Repeat([]Candidate{{T0, 1500}}, 23), 5)
	equal(t, "those waiting", fmt.Sprint(waiting), "[20 21 22]")
}

func TestAHeatSizeUnderTwoFillsNoHeat(t *testing.T) {
	heats, waiting := Matchmake(make([]Candidate, 3), 0)
	equal(t, "heats and those waiting", fmt.Sprint(heats, waiting), "[] [0 1 2]")
}

// leastSpread tries every way of leaving out the spare entries.
func leastSpread(sorted []float64, size int) float64 {
	if len(sorted)%size == 0 {
		var total float64
		for heat := range slices.Chunk(sorted, size) {
			total += heat[size-1] - heat[0]
		}
		return total
	}
	least := math.Inf(1)
	for i := range sorted {
		least = min(least, leastSpread(slices.Concat(sorted[:i], sorted[i+1:]), size))
	}
	return least
}

func TestNoOtherChoiceOfWhoWaitsHasLessSpread(t *testing.T) {
	candidates := rapid.Custom(func(t *rapid.T) Candidate {
		return Candidate{Division(rapid.IntRange(0, 1).Draw(t, "division")), float64(rapid.IntRange(800, 2000).Draw(t, "rating"))}
	})
	rapid.Check(t, func(t *rapid.T) {
		size, length := rapid.IntRange(2, 5).Draw(t, "size"), 24-rapid.IntRange(0, 24).Draw(t, "shortfall")
		queue := rapid.SliceOfN(candidates, length, length).Draw(t, "queue")
		heats, placed := Matchmake(queue, size)

		var spread float64
		for _, heat := range heats {
			equal(t, "a heat's size", len(heat.Entries), size)
			var ratings []float64
			for _, i := range heat.Entries {
				equal(t, "an entry's division", queue[i].Division, heat.Division)
				ratings, placed = append(ratings, queue[i].Rating), append(placed, i)
			}
			spread += slices.Max(ratings) - slices.Min(ratings)
		}
		equal(t, "the entries placed", len(placed), length)
		equal(t, "the distinct entries placed", len(slices.Compact(slices.Sorted(slices.Values(placed)))), length)

		var ratings [2][]float64
		for _, c := range queue {
			ratings[c.Division] = append(ratings[c.Division], c.Rating)
		}
		slices.Sort(ratings[0])
		slices.Sort(ratings[1])
		equal(t, "the number of heats", len(heats), len(ratings[0])/size+len(ratings[1])/size)
		equal(t, "the total spread", spread, leastSpread(ratings[0], size)+leastSpread(ratings[1], size))
	})
}
