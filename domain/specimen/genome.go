package specimen

import "fmt"

// Genome is what a creature is born with. Each gene runs from 0 to 1. The JSON
// names are stored, and so never change.
type Genome struct {
	Len float64 `json:"len"` // limb length
	Fib float64 `json:"fib"` // fast fiber
	Met float64 `json:"met"` // metabolism
	Sta float64 `json:"sta"` // stance height
	Tor float64 `json:"tor"` // torso length
	Jnt float64 `json:"jnt"` // joint rigidity
	Gir float64 `json:"gir"` // girth
	Ten float64 `json:"ten"` // tendon elasticity
	Mas float64 `json:"mas"` // mass
	// Legs runs from 2 to 6.
	Legs int  `json:"legs"`
	Foot Foot `json:"foot"`
}

const (
	minLegs = 2
	maxLegs = 6
)

// Foot is what a creature stands on. The values are those of the API's enum.
type Foot string

// The kinds of foot, from the least grip to the most.
const (
	Hoof Foot = "HOOF"
	Web  Foot = "WEB"
	Pad  Foot = "PAD"
	Claw Foot = "CLAW"
)

func (g Genome) genes() [9]field {
	return [...]field{
		{"len", g.Len}, {"fib", g.Fib}, {"met", g.Met},
		{"sta", g.Sta}, {"tor", g.Tor}, {"jnt", g.Jnt},
		{"gir", g.Gir}, {"ten", g.Ten}, {"mas", g.Mas},
	}
}

func (g Genome) validate() error {
	for _, gene := range g.genes() {
		if inRange := gene.value >= 0 && gene.value <= 1; !inRange { // NaN is in no range.
			return &FieldError{"genome." + gene.name, fmt.Sprintf("a gene runs from 0 to 1; this one is %v", gene.value)}
		}
	}
	if g.Legs < minLegs || g.Legs > maxLegs {
		return &FieldError{"genome.legs", fmt.Sprintf("a creature has %d to %d legs; this one has %d", minLegs, maxLegs, g.Legs)}
	}
	if _, known := grip[g.Foot]; !known {
		return &FieldError{"genome.foot", fmt.Sprintf("a foot is %s, %s, %s or %s; this one is %q", Hoof, Web, Pad, Claw, g.Foot)}
	}
	return nil
}
