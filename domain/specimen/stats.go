package specimen

// Stats are a specimen's eight abilities, on one of its three scales.
type Stats struct {
	Spd float64 // top speed
	Acc float64 // acceleration
	Stm float64 // stamina
	Stb float64 // stability
	Agi float64 // agility
	Trc float64 // traction
	Jmp float64 // jump
	Eff float64 // efficiency
}

const statCount = 8

// Mean returns the average of the eight stats. The mean of the card stats says which of two
// specimens is the better.
func (s Stats) Mean() float64 {
	var sum float64
	for _, stat := range s.values() {
		sum += stat
	}
	return float64(sum / statCount)
}

func (s Stats) values() [statCount]float64 {
	return [...]float64{s.Spd, s.Acc, s.Stm, s.Stb, s.Agi, s.Trc, s.Jmp, s.Eff}
}

func statsOf(v [statCount]float64) Stats {
	return Stats{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7]}
}

// rawStats holds the published formulas. They are evaluated from left to
// right, so reordering a term changes the last digits.
func rawStats(g Genome, m Morphology) Stats {
	lowness := 1 - g.Sta
	turning := line(1.1, -0.6, g.Tor) * m.LegAgility / line(0.6, 0.7, m.Mass)
	return Stats{
		Spd: float64(line(0.5, 1.6, g.Len) * line(0.6, 0.8, g.Fib) * line(0.7, 0.6, m.PowerToWeight) * m.LegSpeed),
		Acc: line(0.4, 1.2, m.Force) * line(0.6, 0.6, g.Fib) * m.LegAccel / line(0.6, 0.8, m.Mass),
		Stm: line(0.3, 1.5, g.Met) * line(1.3, -0.6, g.Fib) / line(0.7, 0.5, m.Mass),
		Stb: m.LegStability + float64(0.5*lowness) + float64(0.3*g.Tor) - float64(0.2*(m.Mass-0.7)) + float64(0.2*g.Jnt),
		Agi: float64(turning*line(0.85, 0.3, lowness)) - float64(0.15*g.Jnt),
		Trc: float64(m.FootGrip*line(0.7, 0.4, g.Gir)) + float64(0.15*clip(m.Mass-0.5)),
		Jmp: line(0.3, 1.4, g.Ten) * line(0.5, 0.9, m.Force) * line(0.6, 0.6, g.Len) / line(0.6, 0.9, m.Mass),
		Eff: line(0.6, 0.8, g.Ten) * m.LegEfficiency / line(0.7, 0.5, m.Mass),
	}
}

// line returns base + slope·x, rounding after each step.
func line(base, slope, x float64) float64 { return base + float64(slope*x) }

// clip confines x to the range from 0 to 1.
func clip(x float64) float64 { return min(max(x, 0), 1) }
