package specimen

import (
	"math"
	"math/rand/v2"
	"sync"
)

// Normalized places a specimen between the least (0) and the greatest (1)
// values in a uniform sample of genomes. Whatever lies outside is clamped.
type Normalized struct {
	Stats         Stats
	Mass          float64
	PowerToWeight float64
}

func (n Normalized) card() Stats {
	values := n.Stats.values()
	for i, v := range values {
		values[i] = float64(100 * v)
	}
	return statsOf(values)
}

// Changing the sample in any way changes every card that a player has seen.
const (
	sampleSize = 100_000
	sampleSeed = 0x706974626f617264 // "pitboard"
)

// span is the range of the values that one quantity takes in the sample.
type span struct{ least, greatest float64 }

func (s *span) include(x float64) { s.least, s.greatest = min(s.least, x), max(s.greatest, x) }

func (s span) scale(x float64) float64 { return clip((x - s.least) / (s.greatest - s.least)) }

type bounds struct {
	stats               [statCount]span
	mass, powerToWeight span
}

// sampleBounds draws the sample on first use, which takes some milliseconds.
var sampleBounds = sync.OnceValue(func() *bounds {
	empty := span{least: math.Inf(1), greatest: math.Inf(-1)}
	b := &bounds{mass: empty, powerToWeight: empty}
	for i := range b.stats {
		b.stats[i] = empty
	}
	source := rand.NewPCG(sampleSeed, 0)
	for range sampleSize {
		genome := Random(source)
		body := genome.morphology()
		for i, stat := range rawStats(genome, body).values() {
			b.stats[i].include(stat)
		}
		b.mass.include(body.Mass)
		b.powerToWeight.include(body.PowerToWeight)
	}
	return b
})

func (b *bounds) normalize(raw Stats, body Morphology) Normalized {
	values := raw.values()
	for i, v := range values {
		values[i] = b.stats[i].scale(v)
	}
	return Normalized{
		Stats:         statsOf(values),
		Mass:          b.mass.scale(body.Mass),
		PowerToWeight: b.powerToWeight.scale(body.PowerToWeight),
	}
}

// Random draws a genome uniformly. The same bits from the source give the same
// genome in every release.
func Random(source rand.Source) Genome {
	gene := func() float64 { return float64(float64(source.Uint64()>>11) / (1 << 53)) }
	feet := [...]Foot{Hoof, Web, Pad, Claw}
	return Genome{
		Len: gene(), Fib: gene(), Met: gene(),
		Sta: gene(), Tor: gene(), Jnt: gene(),
		Gir: gene(), Ten: gene(), Mas: gene(),
		Legs: minLegs + int(source.Uint64()%(maxLegs-minLegs+1)),
		Foot: feet[source.Uint64()%uint64(len(feet))],
	}
}
