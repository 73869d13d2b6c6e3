package ring

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pitboard/pitboard/domain/slice"
)

// What makes a group closed. Weights are in races, as in a [tally].
const (
	// maxOutside is the most racing that all its members together have done against
	// outsiders, and maxOutsideShare the greatest share of their racing that this may be.
	maxOutside      = 30
	maxOutsideShare = 0.25
	// belongs is the share of their racing that makes one more pilot a member.
	belongs = 1.0 / 3

	// The top of a league is its first topPlaces, or else one pilot in topOneIn.
	topPlaces = 3
	topOneIn  = 1000
)

// closedGroups returns the groups whose best member is near the top and hardly tested by
// outsiders, the highest rated first. It passes over one that is mostly named already.
func (q *inquiry) closedGroups(named map[int64]bool) (rings []Ring) {
	circles, top := q.circles()
	for _, members := range circles {
		unnamed := slices.DeleteFunc(slices.Clone(members), func(p pilot) bool { return named[q.ids[p]] })
		if 2*len(unnamed) < len(members) {
			continue
		}
		// Where all meet all, the best has at least been tested by the others. Along a ladder or among feeders, less is enough.
		pairs, mostOfLeague := q.pairsAmong(members), 3*len(members) > 2*len(q.ids)
		ring := q.describe(finding{pattern: Closed}, pairs)
		if len(pairs) < len(members) || ring.Members[0].Rating >= top && !mostOfLeague {
			rings = append(rings, ring)
			ring.name(named)
		}
	}
	slices.SortStableFunc(rings, func(a, b Ring) int { return cmp.Compare(b.Members[0].Rating, a.Members[0].Rating) })
	return rings
}

// circles returns the closed group of each highly rated pilot who is the best of one
// and has seldom raced outside it, and the rating at which the top begins among those who have none.
func (q *inquiry) circles() (circles [][]pilot, top float64) {
	var contenders []pilot
	rivals := map[pilot]int{}
	for p := range pilot(len(q.ids)) {
		if q.rating(p) >= q.highRating && len(q.of(p)) >= q.rules.PlacementRaces {
			contenders, rivals[p] = append(contenders, p), len(q.rivals(p))
		}
	}
	// Those with the fewest rivals come first, in case the work runs out.
	slices.SortStableFunc(contenders, func(a, b pilot) int { return cmp.Compare(rivals[a], rivals[b]) })
	var tested []float64
	q.work = 0
	for _, p := range contenders {
		switch members := q.circleOf(p); {
		case members == nil || q.racesOutside(p, members) >= q.rules.PlacementRaces:
			tested = append(tested, q.rating(p))
		case !slices.ContainsFunc(members, func(other pilot) bool { return q.rating(other) > q.rating(p) }):
			circles = append(circles, members)
		}
	}
	slices.Sort(tested)
	if last := len(tested) - max(topPlaces, len(q.ids)/topOneIn); last >= 0 {
		top = tested[last]
	}
	return circles, top
}

// circleOf grows a group from one pilot, each time by the rival who does the greatest
// share of their racing with it. It returns the members in order, or nil if the group never closes.
func (q *inquiry) circleOf(first pilot) (members []pilot) {
	racing, outside := 0.0, map[pilot]float64{}
	share := func(p pilot) float64 { return outside[p] / float64(len(q.of(p))) }
	for next := first; len(members) < MaxSize && q.work < maxWork; {
		members, racing = append(members, next), racing+float64(len(q.of(next)))
		delete(outside, next)
		if q.roams(next) {
			return nil
		}
		rivals := q.rivals(next)
		q.work += len(rivals)
		for _, t := range rivals {
			if !slices.Contains(members, t.rival) {
				outside[t.rival] += t.weight()
			}
		}
		if tooWide(slice.Values(outside), MaxSize-len(members)) {
			return nil
		}
		outsiders, weight := slices.Sorted(maps.Keys(outside)), 0.0
		for _, p := range outsiders {
			weight += outside[p]
		}
		if len(outsiders) > 0 {
			next = slices.MaxFunc(outsiders, func(a, b pilot) int { return cmp.Compare(share(a), share(b)) })
		}
		q.work += len(outsiders)
		if weight <= min(maxOutside, maxOutsideShare*racing) && (share(next) < belongs || len(members) == MaxSize) {
			slices.Sort(members)
			return members
		}
	}
	return nil
}

// roams reports whether a pilot has raced too widely for any closed group to hold them.
func (q *inquiry) roams(p pilot) bool {
	roams, known := q.roaming[p]
	if !known {
		roams = tooWide(slice.Map(q.rivals(p), tally.weight), MaxSize)
		q.roaming[p] = roams
	}
	return roams
}

// tooWide reports whether a group with these weights against outsiders stays open, whichever of them fill its room.
func tooWide(weights []float64, room int) bool {
	slices.Sort(weights)
	beyond := 0.0
	for _, weight := range weights[:max(0, len(weights)-room)] {
		beyond += weight
	}
	return beyond > maxOutside
}

// pairsAmong returns a link for each two members who have met, the most one-sided first.
func (q *inquiry) pairsAmong(members []pilot) (pairs []link) {
	for _, p := range members {
		for _, t := range q.rivals(p) {
			if t.favors(p) && slices.Contains(members, t.rival) {
				pairs = append(pairs, link{winner: p, tally: t})
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b link) int { return cmp.Compare(b.won-b.lost, a.won-a.lost) })
	return pairs
}

func (q *inquiry) rating(p pilot) float64 { return q.ratings[q.ids[p]] }
