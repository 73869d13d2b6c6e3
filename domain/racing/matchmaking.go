package racing

import (
	"cmp"
	"slices"
)

// Candidate is an entry that has passed the gates and waits for a heat.
type Candidate struct {
	// Division is the entry's active division.
	Division Division
	Rating   float64
}

// Heat is a field of one division and close ratings.
type Heat struct {
	Division Division
	// Entries are indexes into the queue, lowest rating first.
	Entries []int
}

// Matchmake fills as many heats of heatSize as each division allows, lowest
// division and rating first. A heat is a run of neighbors in rating order, and
// those left waiting, given as ascending indexes, are the ones whose absence
// makes the heats' total spread least. A heatSize under 2 fills no heat.
func Matchmake(queue []Candidate, heatSize int) (heats []Heat, waiting []int) {
	var divisions [DivisionV + 1][]int
	for i, c := range queue {
		divisions[c.Division] = append(divisions[c.Division], i)
	}
	for division, order := range divisions {
		if heatSize < 2 {
			waiting = append(waiting, order...)
			continue
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(queue[a].Rating, queue[b].Rating) })
		next := 0
		for _, start := range heatStarts(len(order), heatSize, func(i int) float64 { return queue[order[i]].Rating }) {
			waiting = append(waiting, order[next:start]...)
			next = start + heatSize
			heats = append(heats, Heat{Division: Division(division), Entries: slices.Clip(order[start:next])})
		}
		waiting = append(waiting, order[next:]...)
	}
	slices.Sort(waiting)
	return heats, waiting
}

// heatStarts returns where each heat begins among n ascending ratings. It uses dynamic
// programming: after h heats are formed and w entries are left waiting, the next entry is
// number h·size + w. The table of all pairs (h, w) has at most n + size cells.
func heatStarts(n, size int, rating func(int) float64) []int {
	heats, spare := n/size, n%size

	// rest[h][w] is the least spread of the heats still to be formed.
	rest := make([][]float64, heats+1)
	rest[heats] = make([]float64, spare+1)
	formingNow := func(h, w int) float64 {
		start := h*size + w
		return rating(start+size-1) - rating(start) + rest[h+1][w]
	}
	for h := heats - 1; h >= 0; h-- {
		rest[h] = make([]float64, spare+1)
		rest[h][spare] = formingNow(h, spare)
		for w := spare - 1; w >= 0; w-- {
			rest[h][w] = min(formingNow(h, w), rest[h][w+1])
		}
	}

	// An entry is left waiting only if that makes the total spread smaller, so entries with equal
	// ratings get their heats in queue order.
	starts := make([]int, heats)
	for h, w := 0, 0; h < heats; h++ {
		for w < spare && rest[h][w+1] < formingNow(h, w) {
			w++
		}
		starts[h] = h*size + w
	}
	return starts
}
