package racing

// Status says how an entry's race ended.
type Status string

// The ways in which a race can end for an entry.
const (
	Finished     Status = "FINISHED"
	DidNotFinish Status = "DNF"
	Disqualified Status = "DSQ"
)

// Result is how one entry did.
type Result struct {
	Status Status `json:"status"`
	// Position counts from 1, and is zero for a non-finisher. Only the order of
	// positions matters.
	Position int32  `json:"position,omitempty"`
	TimeMs   *int32 `json:"timeMs,omitempty"`
}

// Beats reports whether r is ahead of other. Non-finishers draw with each other.
func (r Result) Beats(other Result) bool {
	return r.Status == Finished && (other.Status != Finished || r.Position < other.Position)
}

func (r Result) scoreAgainst(other Result) float64 {
	switch {
	case r.Beats(other):
		return 1
	case other.Beats(r):
		return 0
	}
	return 0.5
}

// Placing is an entry's place in its field.
type Placing struct {
	Place     int `json:"place"`
	FieldSize int `json:"of"`
}

// PlacingOf returns the place of entry i: 1 plus the number of entries ahead
// of it, and last for a non-finisher.
func PlacingOf(results []Result, i int) Placing {
	if results[i].Status != Finished {
		return Placing{Place: len(results), FieldSize: len(results)}
	}
	place := 1
	for _, other := range results {
		if other.Beats(results[i]) {
			place++
		}
	}
	return Placing{Place: place, FieldSize: len(results)}
}

// Podium reports whether a place is among the first few, and not the last.
func (r Rules) Podium(p Placing) bool {
	return p.Place <= r.Classes.PodiumPlaces && p.Place < p.FieldSize
}
