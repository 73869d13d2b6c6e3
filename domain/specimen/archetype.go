package specimen

import (
	"cmp"
	"slices"
)

// Archetype names the reference build that a specimen is nearest to. It is a
// description, and no formula or gate reads it. The values are those of the
// API's enum.
type Archetype string

// The six reference builds.
const (
	Sprinter    Archetype = "SPRINTER"
	Climber     Archetype = "CLIMBER"
	Funambulist Archetype = "FUNAMBULIST"
	Jumper      Archetype = "JUMPER"
	Amphibian   Archetype = "AMPHIBIAN"
	AllRounder  Archetype = "ALL_ROUNDER"
)

// ShinesOn lists the terrain that suits the archetype.
func (a Archetype) ShinesOn() []string { return slices.Clone(a.build().shinesOn) }

// StrugglesOn lists the terrain on which the archetype does badly.
func (a Archetype) StrugglesOn() []string { return slices.Clone(a.build().strugglesOn) }

func (a Archetype) build() build {
	for _, b := range builds {
		if b.archetype == a {
			return b
		}
	}
	return build{}
}

type build struct {
	archetype Archetype
	// lean holds how far each gene lies from the average, 0.5, and the foot
	// if the build calls for one.
	lean                  Genome
	fewestLegs, mostLegs  int
	shinesOn, strugglesOn []string
}

// builds starts with the all-rounder, which therefore wins a tie.
var builds = []build{
	{
		archetype: AllRounder, fewestLegs: 4, mostLegs: 4,
		shinesOn:    []string{"events over several terrains"},
		strugglesOn: []string{"any specialist's terrain"},
	},
	{
		archetype: Sprinter, fewestLegs: 2, mostLegs: 2,
		lean:        Genome{Len: +0.35, Fib: +0.35, Mas: -0.3, Gir: -0.2},
		shinesOn:    []string{"short flat"},
		strugglesOn: []string{"ice", "incline", "long distances"},
	},
	{
		archetype: Climber, fewestLegs: 4, mostLegs: 6,
		lean:        Genome{Fib: -0.3, Met: +0.3, Mas: +0.25, Gir: +0.2},
		shinesOn:    []string{"incline", "mud", "long distances"},
		strugglesOn: []string{"short flat", "turns"},
	},
	{
		archetype: Funambulist, fewestLegs: 3, mostLegs: 3,
		lean:        Genome{Sta: -0.35, Tor: -0.3, Len: -0.1, Foot: Claw},
		shinesOn:    []string{"ice", "turns", "decline"},
		strugglesOn: []string{"flat"},
	},
	{
		archetype: Jumper, fewestLegs: minLegs, mostLegs: maxLegs,
		lean:        Genome{Ten: +0.45, Mas: +0.2, Gir: +0.15},
		shinesOn:    []string{"gaps"},
		strugglesOn: []string{"water", "incline"},
	},
	{
		archetype: Amphibian, fewestLegs: minLegs, mostLegs: maxLegs,
		lean:        Genome{Tor: +0.35, Mas: -0.3, Gir: -0.2, Foot: Web},
		shinesOn:    []string{"water"},
		strugglesOn: []string{"rough", "incline"},
	},
}

func nearestArchetype(g Genome) Archetype {
	return slices.MinFunc(builds, func(a, b build) int {
		return cmp.Compare(a.distance(g), b.distance(g))
	}).archetype
}

// distance returns the square of the Euclidean distance from a build to a genome. The whole
// range of leg counts, like a wrong foot, weighs as much as the whole range of a gene.
func (b build) distance(g Genome) float64 {
	legGap := float64(max(b.fewestLegs-g.Legs, g.Legs-b.mostLegs, 0)) / (maxLegs - minLegs)
	sum := float64(legGap * legGap)
	if b.lean.Foot != "" && b.lean.Foot != g.Foot {
		sum++
	}
	lean := b.lean.genes()
	for i, gene := range g.genes() {
		gap := gene.value - (0.5 + lean[i].value)
		sum += float64(gap * gap)
	}
	return sum
}
