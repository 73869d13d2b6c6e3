// Package admission decides who is calling, and how much they may ask for. It
// turns a token into a [Principal], and keeps the rate limits of each address.
package admission

import (
	"context"
	"fmt"
	"net/netip"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
)

// trackedAddresses is how many allowances are remembered. The least recently used is forgotten.
const trackedAddresses = 100_000

// Config is what a [Control] needs. Only Authenticator is required.
type Config struct {
	Authenticator Authenticator
	// RateLimit is the requests a second allowed to each address. The other
	// limits on an address grow with it, and 0 turns them all off.
	RateLimit int
	// TrustedProxies lists the addresses and CIDR ranges whose X-Forwarded-For is believed.
	TrustedProxies []string
}

// Control admits the callers of one node.
type Control struct {
	authenticator Authenticator
	perSecond     int
	proxies       proxies

	mu         sync.Mutex
	allowances *simplelru.LRU[netip.Addr, *allowance]
	held       map[netip.Addr]int // open sockets and subscriptions
}

// New returns a Control under which every address has its whole allowance.
func New(cfg Config) (*Control, error) {
	if cfg.RateLimit < 0 {
		return nil, fmt.Errorf("the rate limit is %d; it must be 0, for none, or more", cfg.RateLimit)
	}
	proxies, err := newProxies(cfg.TrustedProxies)
	if err != nil {
		return nil, fmt.Errorf("trusted proxies: %w", err)
	}
	allowances, err := simplelru.NewLRU[netip.Addr, *allowance](trackedAddresses, nil)
	return &Control{
		authenticator: cfg.Authenticator, perSecond: cfg.RateLimit, proxies: proxies,
		allowances: allowances, held: map[netip.Addr]int{},
	}, err
}

// Admit counts one request, and authenticates its token unless that is empty.
// A request that is past the rate limit is refused without asking the database.
func (c *Control) Admit(ctx context.Context, address netip.Addr, token string) (Caller, error) {
	caller, err := c.AdmitUnverified(address, token)
	if err != nil || token == "" || caller.Kind == Studio {
		return caller, err
	}
	caller.Principal, err = c.authenticator.Player(ctx, token)
	return caller, err
}

// AdmitUnverified is Admit without the look-up of a player's token, whose holder
// counts as anyone. It suits the opening of a websocket, which runs nothing yet.
func (c *Control) AdmitUnverified(address netip.Addr, token string) (Caller, error) {
	if token != "" {
		if studio, ok := c.authenticator.Key(token); ok {
			return Caller{Principal: studio}, nil
		}
	}
	if c.perSecond == 0 {
		return Caller{}, nil
	}
	a := c.allowance(address)
	if !a.requests.Allow() {
		return Caller{}, rateLimited("this address is past its limit of %d requests a second; wait a moment", c.perSecond)
	}
	return Caller{allowance: a}, nil
}
