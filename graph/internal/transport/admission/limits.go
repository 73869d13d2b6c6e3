package admission

import (
	"cmp"
	"fmt"
	"time"

	"golang.org/x/time/rate"
)

// signUpWindow is the period that Limits.SignUps applies to. It is long, so
// that a whole class can sign in at once.
const signUpWindow = 15 * time.Minute

// Limits are the rate limits. Rate 0 turns them all off, and any other
// field that is 0 follows from Rate.
type Limits struct {
	// Rate is the requests a second for each address.
	Rate int
	// PlayerRate is the requests a second that each signed-in player has besides.
	PlayerRate int
	// CrowdRate caps what all the players at one address take of their own
	// allowances together, since anyone can become many guests.
	CrowdRate int
	// SignUps is the new accounts and guests for each address in 15 minutes.
	SignUps int
	// Open is the sockets plus subscriptions that each address may have open.
	Open int
}

func (l Limits) complete() (Limits, error) {
	if min(l.Rate, l.PlayerRate, l.CrowdRate, l.SignUps, l.Open) < 0 {
		return l, fmt.Errorf("a rate limit cannot be negative: %+v", l)
	}
	l.PlayerRate = cmp.Or(l.PlayerRate, max(l.Rate/10, 1))
	l.CrowdRate = cmp.Or(l.CrowdRate, 10*l.Rate)
	l.SignUps = cmp.Or(l.SignUps, 3*max(l.Rate, 5))
	l.Open = cmp.Or(l.Open, 40*l.Rate)
	return l, nil
}

// perSecond returns an allowance of n requests a second, in bursts of twice as many.
func perSecond(n int) *rate.Limiter { return rate.NewLimiter(rate.Limit(n), 2*n) }
