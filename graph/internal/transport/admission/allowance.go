package admission

import (
	"net/netip"

	"golang.org/x/time/rate"

	"github.com/pitboard/pitboard/domain"
)

// allowance is what one address has left.
type allowance struct {
	control *Control
	address netip.Addr

	requests, signUps *rate.Limiter
	events            *rate.Limiter // in units of work
	lane              *Lane
}

func (c *Control) signUpsPerMinute() int { return max(c.perSecond/5, 1) }
func (c *Control) maxHeld() int          { return 10 * c.perSecond }

func (c *Control) allowance(address netip.Addr) *allowance {
	c.mu.Lock()
	defer c.mu.Unlock()
	a, ok := c.allowances.Get(address)
	if !ok {
		a = &allowance{
			control: c, address: address,
			requests: rate.NewLimiter(rate.Limit(c.perSecond), 2*c.perSecond),
			signUps:  rate.NewLimiter(rate.Limit(c.signUpsPerMinute())/60, c.signUpsPerMinute()),
			events:   rate.NewLimiter(rate.Limit(c.perSecond*costPerRequest), Caller{}.MaxWork()),
			lane:     newLane(),
		}
		c.allowances.Add(address, a)
	}
	return a
}

func (c *Control) hold(address netip.Addr) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[address] >= c.maxHeld() {
		return rateLimited("this address is at its limit of %d open sockets and subscriptions; close some", c.maxHeld())
	}
	c.held[address]++
	return nil
}

func (c *Control) release(address netip.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.held[address]--; c.held[address] == 0 {
		delete(c.held, address)
	}
}

func rateLimited(format string, args ...any) error {
	return domain.Errorf(domain.CodeRateLimited, "", format, args...)
}
