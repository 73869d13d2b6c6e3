package racing

// Honors counts a pilot's wins and podiums in rated races.
type Honors struct {
	Wins, Podiums int
}

// Honors returns what one place in a rated race adds to a pilot's honors.
func (r Rules) Honors(p Placing) (h Honors) {
	if p.Place == 1 {
		h.Wins = 1
	}
	if r.Podium(p) {
		h.Podiums = 1
	}
	return h
}

// Plus returns the sum of two counts.
func (h Honors) Plus(more Honors) Honors {
	return Honors{Wins: h.Wins + more.Wins, Podiums: h.Podiums + more.Podiums}
}

// Minus returns the difference of two counts.
func (h Honors) Minus(less Honors) Honors {
	return Honors{Wins: h.Wins - less.Wins, Podiums: h.Podiums - less.Podiums}
}
