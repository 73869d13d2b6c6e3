package ring

import (
	"cmp"
	"slices"

	"github.com/pitboard/pitboard/domain/racing"
)

// MaxSize is the most pilots in a ring. Of a larger group, only the stronger links are examined.
const MaxSize = 50

const (
	// skillSpread is the standard deviation of skill, in rating points, among pilots of whom nothing is known.
	skillSpread = 200
	// skillDoubt is added to that of a pilot's skill however many races show it, since
	// form changes, and ratings lag behind it.
	skillDoubt = 100
	// minSurprise is how far a link must depart from what its pilots' other races predict.
	minSurprise = 1
	// maxWork bounds the tallies that are read to examine groups. Those with the strongest links come first.
	maxWork = 2 * maxDuels
)

// An inquiry examines a survey.
type inquiry struct {
	*careers
	rules racing.LicenseRules
	// highRating is the least that is near the top of any league.
	highRating float64
	ratings    map[int64]float64
	// roaming keeps the answers of [inquiry.roams], since a pilot who races everyone is asked about often.
	roaming map[pilot]bool
	work    int
}

// Rings returns the rings, the likeliest first, given the ratings of [Survey.Pilots]. A deleted pilot has no rating.
// Races against one say nothing of anyone's skill, and a ring of none but them is left out.
func (s *Survey) Rings(rules racing.Rules, ratings map[int64]float64) (rings []Ring) {
	q := &inquiry{careers: newCareers(s), rules: rules.License, highRating: rules.Grades.C5.MinRating, ratings: ratings, roaming: map[pilot]bool{}}
	named := map[int64]bool{}
	for waiting := connected(q.links()); len(waiting) > 0 && q.work < maxWork; waiting = waiting[1:] {
		ring, rest := q.examine(waiting[0])
		if ring != nil && len(ring.Living()) > 0 {
			rings = append(rings, *ring)
			ring.name(named)
		}
		waiting = append(waiting, connected(rest)...)
	}
	slices.SortStableFunc(rings, func(a, b Ring) int { return cmp.Compare(b.margin, a.margin) })
	return append(rings, q.closedGroups(named)...)
}

func (r Ring) name(named map[int64]bool) {
	for _, m := range r.Members {
		named[m.Pilot] = true
	}
}

// examine returns the ring that some connected links form, if any, and those of them that are worth another look.
func (q *inquiry) examine(links []link) (_ *Ring, rest []link) {
	pilots := pilotsOf(links)
	if len(pilots) > MaxSize {
		return nil, stronger(links)
	}
	g := q.group(pilots)

	// An honest pilot who keeps beating a ring's overrated champion is linked to it, and must not be named with it.
	if unexplained := slices.DeleteFunc(slices.Clone(links), g.explains); len(pilotsOf(unexplained)) < len(pilots) || len(connected(unexplained)) > 1 {
		return nil, unexplained
	}

	found := g.judge()
	if found.margin <= 0 {
		return nil, stronger(links)
	}
	if found.pattern == Champion {
		// Only those who lose to the champion are named with them.
		fed := slices.DeleteFunc(slices.Clone(links), func(l link) bool { return l.winner != pilots[found.champion] })
		if len(fed) == 0 {
			return nil, stronger(links)
		}
		links = fed
	}
	return new(q.describe(found, links)), nil
}

// explains reports whether a link's results are about what its pilots' races against others predict.
func (g group) explains(l link) bool {
	if l.streak() > l.lead() {
		return false
	}
	a, _ := slices.BinarySearch(g.pilots, l.winner)
	b, _ := slices.BinarySearch(g.pilots, l.rival)
	chance := winChance(g.beliefs[a].mean - g.beliefs[b].mean)
	return l.won <= chance*l.weight() || surprise(l.won, l.lost, chance)-leastSurprise(l.won, l.lost) < minSurprise
}

// group gathers the results of some pilots, who are in order.
func (q *inquiry) group(pilots []pilot) group {
	g := group{pilots: pilots}
	unknown := belief{variance: q.variance(skillSpread)}
	var outside []showing
	for a, p := range pilots {
		outside = outside[:0]
		rivals := q.rivals(p)
		q.work += len(rivals) + len(q.of(p))
		for _, t := range rivals {
			if b, inside := slices.BinarySearch(pilots, t.rival); inside {
				if a < b {
					g.matches = append(g.matches, match{a: a, b: b, tally: t})
				}
			} else if rating, rated := q.ratings[q.ids[t.rival]]; rated {
				outside = append(outside, showing{won: t.won, lost: t.lost, rival: (rating - q.rules.StartRating) / q.rules.Scale})
			}
		}
		b := unknown.after(outside)
		b.variance = min(unknown.variance, b.variance+q.variance(skillDoubt))
		g.beliefs = append(g.beliefs, b)
	}
	return g
}

// variance converts a standard deviation in rating points.
func (q *inquiry) variance(points float64) float64 {
	return points * points / (q.rules.Scale * q.rules.Scale)
}
