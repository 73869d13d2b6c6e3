package simulation

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/ring"
)

// RingOptions describes a simulated league with rings in it. A number that is
// not positive takes the same default as in [RacingOptions].
type RingOptions struct {
	Seed uint64
	// Pilots only run matchmade races. For each 100 of them, one group of each shape is planted besides.
	Pilots      int
	Days        int
	RacesPerDay int
}

const pilotsPerGroup = 100

// Rings plants rings and groups of friends in a league of matchmade pilots, and
// compares the rings that are then suspected with the truth.
func Rings(rules racing.Rules, options RingOptions) RingReport {
	options.Pilots = positiveOr(options.Pilots, 1000)
	options.Days = positiveOr(options.Days, 112)
	options.RacesPerDay = positiveOr(options.RacesPerDay, 4)

	l := &ringLeague{rules: rules, random: rand.New(rand.NewPCG(options.Seed, 0)), now: rules.Season.End(0)}
	for range options.Pilots {
		l.queue = append(l.queue, l.join(l.anySkill()))
	}
	for i := range shapes {
		for range max(1, options.Pilots/pilotsPerGroup) {
			l.plant(&shapes[i])
		}
	}

	// A league that outgrows the survey ends early, and each group races within the part that is run.
	turns := min(options.Days*options.RacesPerDay, max(1, surveyedEntries/len(l.queue)))
	spells := make([][2]int, len(l.circles))
	for i := range spells {
		length := 1 + l.random.IntN(turns)
		start := l.random.IntN(turns - length + 1)
		spells[i] = [2]int{start, length}
	}
	for turn := range turns {
		l.runHeats()
		for i, c := range l.circles {
			start, length := spells[i][0], spells[i][1]
			for c.run < min(c.planned, c.planned*(turn+1-start)/length) {
				l.runCircle(c)
			}
		}
		l.now = l.now.Add(24 * time.Hour / time.Duration(options.RacesPerDay))
	}
	return l.report(options)
}

// surveyedEntries is how many matchmade entries a [ring.Survey] has room for, beside the races of the groups.
const surveyedEntries = 2_500_000

type ringLeague struct {
	rules  racing.Rules
	random *rand.Rand
	now    time.Time
	// racers holds everyone, by id from 1, and queue those who run matchmade races.
	racers, queue []*racer
	circles       []*circle
	survey        ring.Survey
	races         int
}

type racer struct {
	id    int64
	skill float64
	// pilot is as of their last race, and peak the highest rating that they have had.
	pilot racing.Pilot
	peak  float64
}

func (l *ringLeague) anySkill() float64 {
	return l.rules.License.StartRating + pilotSkillSpan*l.random.NormFloat64()
}

func (l *ringLeague) between(limits [2]int) int {
	return limits[0] + l.random.IntN(limits[1]-limits[0]+1)
}

func (l *ringLeague) join(skill float64) *racer {
	r := &racer{id: int64(len(l.racers) + 1), skill: skill, pilot: l.rules.Pilot(racing.License{}, l.now)}
	l.racers = append(l.racers, r)
	return r
}

func (l *ringLeague) plant(s *shape) {
	c := &circle{shape: s, random: l.random, planned: l.between(s.races)}
	middle, gap := (l.anySkill()+l.rules.License.StartRating)/2, float64(l.between(s.skills))
	for i := range l.between(s.size) {
		switch {
		case gap == 0:
			c.members = append(c.members, l.join(l.anySkill()))
		case i < 2: // The worst and the best.
			c.members = append(c.members, l.join(middle+gap*(float64(i)-0.5)))
		default:
			c.members = append(c.members, l.join(middle+gap*(l.random.Float64()-0.5)))
		}
	}
	if s.queues {
		l.queue = append(l.queue, c.members...)
	}
	l.circles = append(l.circles, c)
}

// runHeats races those in the queue against their neighbors in rating.
func (l *ringLeague) runHeats() {
	l.random.Shuffle(len(l.queue), func(i, j int) { l.queue[i], l.queue[j] = l.queue[j], l.queue[i] })
	candidates := make([]racing.Candidate, len(l.queue))
	for i, r := range l.queue {
		candidates[i].Rating = l.rules.Pilot(r.pilot.License, l.now).Rating
	}
	heats, _ := racing.Matchmake(candidates, heatSize)
	for _, heat := range heats {
		l.race(l.honestly(pick(l.queue, heat.Entries)), 0)
	}
}

func (l *ringLeague) runCircle(c *circle) {
	field := pick(c.members, c.field(c))
	if c.conduct == Honest {
		field = l.honestly(field)
	} else if l.random.Float64() < c.lapses {
		slices.Reverse(field)
	}
	l.race(field, c.bots)
	c.run++
}

func pick(racers []*racer, indexes []int) []*racer {
	picked := make([]*racer, len(indexes))
	for i, index := range indexes {
		picked[i] = racers[index]
	}
	return picked
}

// honestly puts a field in the order of skill plus luck, as [league.finishingOrder] does.
func (l *ringLeague) honestly(field []*racer) []*racer {
	pace := make(map[*racer]float64, len(field))
	for _, r := range field {
		pace[r] = r.skill/l.rules.License.Scale - math.Log(l.random.ExpFloat64())
	}
	slices.SortFunc(field, func(a, b *racer) int { return cmp.Compare(pace[b], pace[a]) })
	return field
}

// race rates and surveys a field that finished in the order given, ahead of some bots.
func (l *ringLeague) race(field []*racer, bots int) {
	size := len(field) + bots
	pilots, results, entries := make([]*racing.Pilot, size), make([]racing.Result, size), make([]ring.Entry, size)
	for i := range size {
		results[i] = racing.Result{Status: racing.Finished, Position: int32(i + 1)}
		entries[i].Result = results[i]
	}
	for i, r := range field {
		r.pilot = l.rules.Pilot(r.pilot.License, l.now)
		pilots[i], entries[i].Pilot = &r.pilot, r.id
	}
	licenses := l.rules.Rate(racing.T0, pilots, results)
	for i, r := range field {
		r.pilot.License, r.peak = licenses[i], max(r.peak, licenses[i].Rating)
	}
	l.survey.Add(l.now, entries)
	l.races++
}
