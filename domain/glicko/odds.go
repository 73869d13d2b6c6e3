package glicko

import "math"

// OddsAgainst returns how many games a player is expected to lose to an opponent
// for each that they win. The less certain either rating, the nearer it is to 1.
func (s System) OddsAgainst(r, opponent Rating) float64 {
	logit := attenuation(math.Hypot(r.Deviation, opponent.Deviation)/s.Scale) * (opponent.Value - r.Value) / s.Scale
	return math.Exp(max(-maxLogit, min(maxLogit, logit)))
}
