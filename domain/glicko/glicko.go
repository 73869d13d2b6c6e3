// Package glicko implements Glickman's Glicko-2 rating system, with a weight
// for each game. It knows nothing of what is being played. Step numbers are
// those of "Example of the Glicko-2 system" (2022).
package glicko

import "math"

const (
	// origin is the rating that maps to zero on the Glicko-2 scale.
	origin = 1500
	// maxLogit keeps an expected score away from 0 and 1, where a game would
	// carry no information and the variance would be infinite.
	maxLogit = 30
	// maxSteps bounds each loop of the solver, which needs fewer than 20.
	maxSteps = 100
)

// System holds the constants of the algorithm.
type System struct {
	// Tau constrains how fast volatility changes.
	Tau float64
	// Scale is the number of rating points in one unit of the Glicko-2 scale.
	Scale float64
	// Tolerance is where the volatility solver stops.
	Tolerance float64
	// MaxVolatility caps the new volatility before the new deviation is
	// computed from it. Zero means no cap.
	MaxVolatility float64
}

// Rating is what is known of one player's strength, in rating points.
type Rating struct {
	Value, Deviation, Volatility float64
}

// Game is one result within a rating period.
type Game struct {
	Opponent Rating
	// Score is 1 for a win, 0.5 for a draw and 0 for a loss.
	Score float64
	// Weight multiplies the game's term in both sums. The paper's games weigh 1.
	Weight float64
}

// Update returns a player's rating after one period.
func (s System) Update(r Rating, games []Game) Rating {
	// Step 2.
	mu, phi := (r.Value-origin)/s.Scale, r.Deviation/s.Scale

	// Steps 3 and 4: v is 1/information, and Δ is v·surprise.
	var information, surprise float64
	for _, game := range games {
		g := attenuation(game.Opponent.Deviation / s.Scale)
		logit := g * (mu - (game.Opponent.Value-origin)/s.Scale)
		expected := 1 / (1 + math.Exp(-max(-maxLogit, min(maxLogit, logit))))
		information += game.Weight * g * g * expected * (1 - expected)
		surprise += game.Weight * g * (game.Score - expected)
	}
	if information == 0 {
		// Only step 6 applies to a player who did not compete.
		r.Deviation = math.Hypot(phi, r.Volatility) * s.Scale
		return r
	}

	// Step 5.
	sigma := s.volatility(r.Volatility, phi, 1/information, surprise/information)
	if s.MaxVolatility > 0 {
		sigma = min(sigma, s.MaxVolatility)
	}

	// Steps 6 to 8.
	phi = 1 / math.Sqrt(1/(phi*phi+sigma*sigma)+information)
	mu += phi * phi * surprise
	return Rating{Value: mu*s.Scale + origin, Deviation: phi * s.Scale, Volatility: sigma}
}

// attenuation is the paper's g: how much an opponent's uncertainty discounts a game.
func attenuation(phi float64) float64 {
	return 1 / math.Sqrt(1+3*phi*phi/(math.Pi*math.Pi))
}

// volatility finds the new volatility by the Illinois algorithm.
func (s System) volatility(sigma, phi, v, delta float64) float64 {
	start := math.Log(sigma * sigma)
	excess := delta*delta - phi*phi - v
	f := func(x float64) float64 {
		ex := math.Exp(x)
		total := phi*phi + v + ex
		return ex*(excess-ex)/(2*total*total) - (x-start)/(s.Tau*s.Tau)
	}

	a, b := start, start-s.Tau
	if excess > 0 {
		b = math.Log(excess)
	} else {
		for step := 0; step < maxSteps && f(b) < 0; step++ {
			b -= s.Tau
		}
	}

	fa, fb := f(a), f(b)
	for step := 0; step < maxSteps && math.Abs(b-a) > s.Tolerance && fa != fb; step++ {
		c := a + (a-b)*fa/(fb-fa)
		fc := f(c)
		if fc*fb <= 0 {
			a, fa = b, fb
		} else {
			fa /= 2
		}
		b, fb = c, fc
	}
	return math.Exp(a / 2)
}
