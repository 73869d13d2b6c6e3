package specimen

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Morphology is the body that a genome grows into. The JSON names are stored,
// and so never change.
type Morphology struct {
	Mass          float64 `json:"mass"`
	Force         float64 `json:"force"`
	PowerToWeight float64 `json:"powerToWeight"`
	FootGrip      float64 `json:"footGrip"`
	LegSpeed      float64 `json:"legSpeed"`
	LegAccel      float64 `json:"legAccel"`
	LegStability  float64 `json:"legStability"`
	LegAgility    float64 `json:"legAgility"`
	LegEfficiency float64 `json:"legEfficiency"`
}

var grip = map[Foot]float64{Hoof: 0.6, Web: 0.7, Pad: 0.8, Claw: 1.0}

// gaits is indexed by the number of legs.
var gaits = [maxLegs + 1]struct{ speed, accel, stability, agility, efficiency float64 }{
	2: {1.10, 0.92, 0.30, 1.12, 1.10},
	3: {1.00, 0.97, 0.55, 1.08, 1.04},
	4: {0.96, 1.03, 0.65, 0.96, 0.98},
	5: {0.90, 1.09, 0.75, 0.88, 0.92},
	6: {0.84, 1.15, 0.85, 0.80, 0.86},
}

// morphology is the built-in body model, for studios that send none.
func (g Genome) morphology() Morphology {
	extraLegs := float64(g.Legs - minLegs)
	mass := 0.3 + float64(0.5*g.Mas) + float64(0.25*g.Gir) + float64(0.025*extraLegs)
	force := 0.45 + float64(0.2*g.Mas) + float64(0.1*g.Gir)
	gait := gaits[g.Legs]
	return Morphology{
		Mass:          mass,
		Force:         force,
		PowerToWeight: force / mass,
		FootGrip:      grip[g.Foot] + float64(0.03*extraLegs),
		LegSpeed:      gait.speed,
		LegAccel:      gait.accel,
		LegStability:  gait.stability,
		LegAgility:    gait.agility,
		LegEfficiency: gait.efficiency,
	}
}

// validate checks a studio's own morphology for a valid genome.
func (m Morphology) validate(g Genome) error {
	fields := []field{
		{"mass", m.Mass}, {"force", m.Force}, {"powerToWeight", m.PowerToWeight},
		{"footGrip", m.FootGrip}, {"legSpeed", m.LegSpeed}, {"legAccel", m.LegAccel},
		{"legStability", m.LegStability}, {"legAgility", m.LegAgility}, {"legEfficiency", m.LegEfficiency},
	}
	refuse := func(f field, rule string) error {
		return &FieldError{"morphology." + f.name, fmt.Sprintf("must be %s; it is %v", rule, f.value)}
	}
	for _, f := range fields {
		switch {
		case !finite(f.value):
			return refuse(f, "a finite number")
		case f.name == "mass" && f.value <= 0:
			return refuse(f, "above 0")
		case f.value < 0:
			return refuse(f, "0 or more")
		}
	}
	for _, stat := range rawStats(g, m).values() {
		if !finite(stat) {
			largest := slices.MaxFunc(fields, func(a, b field) int { return cmp.Compare(a.value, b.value) })
			return refuse(largest, "small enough that no stat overflows")
		}
	}
	return nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
