package transport

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"github.com/realclientip/realclientip-go"
	"golang.org/x/time/rate"

	"github.com/pitboard/pitboard/domain"
)

const (
	trackedAddresses = 100_000

	// Dear work counts as more requests: one for so much of an operation's
	// cost, for so many tokens of a document that must be validated, and for
	// so many bytes that must be decoded.
	costPerRequest   = 500
	tokensPerRequest = 100
	bytesPerRequest  = 8 << 10
)

// addresses applies the limits on each client address. All of them follow from
// perSecond, and none applies when that is 0 or the caller has the service key.
type addresses struct {
	perSecond int
	proxies   []netip.Prefix
	forwarded realclientip.Strategy

	mu         sync.Mutex
	allowances *simplelru.LRU[netip.Addr, *allowance]
	held       map[netip.Addr]int // open sockets and subscriptions
}

type allowance struct {
	requests, signUps *rate.Limiter
	events            *rate.Limiter // in units of work
	lane              *lane
}

func newAddresses(perSecond int, trustedProxies []string) (*addresses, error) {
	if perSecond < 0 {
		return nil, fmt.Errorf("the rate limit is %d; it must be 0, for none, or more", perSecond)
	}
	ranges, err := realclientip.AddressesAndRangesToIPNets(trustedProxies...)
	if err != nil {
		return nil, fmt.Errorf("trusted proxies: %w", err)
	}
	a := &addresses{perSecond: perSecond, held: map[netip.Addr]int{}}
	for _, r := range ranges {
		prefix, err := netip.ParsePrefix(r.String())
		if err != nil {
			return nil, fmt.Errorf("trusted proxies: %w", err)
		}
		a.proxies = append(a.proxies, prefix)
	}
	if a.forwarded, err = realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges); err != nil {
		return nil, fmt.Errorf("trusted proxies: %w", err)
	}
	a.allowances, err = simplelru.NewLRU[netip.Addr, *allowance](trackedAddresses, nil)
	return a, err
}

func (a *addresses) burst() int            { return 2 * a.perSecond }
func (a *addresses) signUpsPerMinute() int { return max(a.perSecond/5, 1) }
func (a *addresses) maxHeld() int          { return 10 * a.perSecond }

func (a *addresses) exempt(c caller) bool { return a.perSecond == 0 || c.service }

// of returns the address that a request counts against. An IPv6 client has a
// whole /64 to choose from, so that counts as one.
func (a *addresses) of(r *http.Request) netip.Addr {
	if a.perSecond == 0 {
		return netip.Addr{}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // peers without an IP address share the zero one
	address := peer.Addr().Unmap()
	for _, proxy := range a.proxies {
		if !proxy.Contains(address) {
			continue
		}
		if client, err := netip.ParseAddr(a.forwarded.ClientIP(r.Header, r.RemoteAddr)); err == nil {
			address = client.Unmap()
		}
		break
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}

func (a *addresses) allowance(address netip.Addr) *allowance {
	a.mu.Lock()
	defer a.mu.Unlock()
	left, ok := a.allowances.Get(address)
	if !ok {
		left = &allowance{
			requests: rate.NewLimiter(rate.Limit(a.perSecond), a.burst()),
			signUps:  rate.NewLimiter(rate.Limit(a.signUpsPerMinute())/60, a.signUpsPerMinute()),
			events:   rate.NewLimiter(rate.Limit(a.perSecond*costPerRequest), overrunFactor*maxCost),
			lane:     newLane(),
		}
		a.allowances.Add(address, left)
	}
	return left
}

// check refuses an address that has no request left.
func (a *addresses) check(address netip.Addr) error {
	if a.perSecond == 0 || a.allowance(address).requests.Tokens() >= 1 {
		return nil
	}
	return rateLimited("this address is past its limit of %d requests a second; wait a moment", a.perSecond)
}

// charge counts requests that were already let in, so it may leave a debt.
func (a *addresses) charge(c caller, requests int) {
	if requests > 0 && !a.exempt(c) {
		a.allowance(c.address).requests.ReserveN(time.Now(), min(requests, a.burst()))
	}
}

// signUp takes n new accounts or guests from the caller's allowance: all or none.
func (a *addresses) signUp(c caller, n int) error {
	if n == 0 || a.exempt(c) || a.allowance(c.address).signUps.AllowN(time.Now(), n) {
		return nil
	}
	return rateLimited("this address is past its limit of %d sign-ups a minute; wait a moment", a.signUpsPerMinute())
}

// pace holds a stream back while its address's streams are past their share of
// work, as a replay of history can be. It refuses nothing, and spends no requests.
func (a *addresses) pace(ctx context.Context, c caller, work int) {
	if !a.exempt(c) {
		events := a.allowance(c.address).events
		_ = events.WaitN(ctx, min(work, events.Burst())) // if ctx has ended, so has the stream
	}
}

// lane is nil for an exempt caller.
func (a *addresses) lane(c caller) *lane {
	if a.exempt(c) {
		return nil
	}
	return a.allowance(c.address).lane
}

// hold counts a socket or a subscription against its address, until release.
func (a *addresses) hold(c caller) error {
	if a.exempt(c) {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.held[c.address] >= a.maxHeld() {
		return rateLimited("this address is at its limit of %d open sockets and subscriptions; close some", a.maxHeld())
	}
	a.held[c.address]++
	return nil
}

func (a *addresses) release(c caller) {
	if a.exempt(c) {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.held[c.address]--; a.held[c.address] == 0 {
		delete(a.held, c.address)
	}
}

func rateLimited(format string, args ...any) error {
	return domain.Errorf(domain.CodeRateLimited, "", format, args...)
}
