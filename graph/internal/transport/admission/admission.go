// Package admission decides who is calling, and how much they may ask for. It
// turns a token into a [Principal], and keeps the rate limits of each address
// and each player.
package admission

import (
	"context"
	"fmt"
	"log/slog"
	"net/netip"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/pitboard/pitboard/domain"
)

const (
	// tracked is how many addresses, players and tokens are remembered. The least recently used is forgotten.
	tracked = 100_000

	// SmallRequest is the size in bytes up to which a request never waits for memory.
	SmallRequest = 64 << 10
	// largeRequestBytes is the total size of the larger ones that run at once.
	largeRequestBytes = 8 << 20
)

// Config is what a [Control] needs.
type Config struct {
	Authenticator Authenticator
	// Timeout is how long the look-up of a token may take.
	Timeout time.Duration

	Limits Limits
	// TrustedProxies lists the addresses and CIDR ranges whose X-Forwarded-For is believed.
	TrustedProxies []string

	Log *slog.Logger
}

// Control admits the callers of one node.
type Control struct {
	authenticator Authenticator
	timeout       time.Duration
	limits        Limits
	proxies       *proxies
	players       *players
	largeRequests *Budget

	mu         sync.Mutex
	allowances *simplelru.LRU[netip.Addr, *allowance]
	held       map[netip.Addr]int // open sockets and subscriptions
}

// New returns a Control under which everyone has their whole allowance.
func New(cfg Config) (*Control, error) {
	limits, err := cfg.Limits.complete()
	if err != nil {
		return nil, err
	}
	proxies, err := newProxies(cfg.TrustedProxies, cfg.Log)
	if err != nil {
		return nil, fmt.Errorf("trusted proxies: %w", err)
	}
	return &Control{
		authenticator: cfg.Authenticator, timeout: cfg.Timeout, limits: limits, proxies: proxies,
		players: newPlayers(limits.PlayerRate), largeRequests: NewBudget(SmallRequest, largeRequestBytes),
		allowances: newLRU[netip.Addr, *allowance](), held: map[netip.Addr]int{},
	}, nil
}

func newLRU[K comparable, V any]() *simplelru.LRU[K, V] {
	lru, _ := simplelru.NewLRU[K, V](tracked, nil) // fails only on a size below 1
	return lru
}

// Admit counts one request, and authenticates its token unless that is empty.
// A request that is past the rate limit is refused without asking the database.
func (c *Control) Admit(ctx context.Context, address netip.Addr, token string) (Caller, error) {
	caller, err := c.AdmitUnverified(ctx, address, token)
	if err != nil || token == "" || caller.Kind == Studio {
		return caller, err
	}
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	if caller.Principal, err = c.authenticator.Player(ctx, token); err != nil {
		if domain.CodeOf(err) == domain.CodeUnauthenticated {
			c.players.forget(token)
		}
		return Caller{}, err
	}
	if caller.allowance != nil && caller.own == nil {
		// The address has paid for the look-up. The player pays for the rest, if they can.
		if own := c.players.remember(token, caller.Player); own.Tokens() >= 1 && caller.allowance.crowd.Tokens() >= 1 {
			caller.own = own
		}
	}
	return caller, nil
}

// AdmitUnverified is Admit without the look-up of a player's token, whose holder
// counts as anyone. It suits the opening of a websocket, which runs nothing yet.
func (c *Control) AdmitUnverified(ctx context.Context, address netip.Addr, token string) (Caller, error) {
	if token != "" {
		if p, err := c.authenticator.Key(ctx, token); err != nil || p.Kind == Studio {
			return Caller{Principal: p}, err
		}
	}
	if c.limits.Rate == 0 {
		return Caller{}, nil
	}
	a := c.allowance(address)
	if own := c.players.find(token); own != nil && a.crowd.Tokens() >= 1 && own.Allow() && a.crowd.Allow() {
		return Caller{allowance: a, own: own}, nil
	}
	if !a.requests.Allow() {
		return Caller{}, rateLimited("this address is past its limit of %d requests a second; wait a moment", c.limits.Rate)
	}
	return Caller{allowance: a}, nil
}

// MakeRoom waits until a request of some bytes may be decoded and run. Only the
// studio's requests can be large enough to wait. Call release when it is over.
func (c *Control) MakeRoom(ctx context.Context, caller Caller, bytes int) (release func(), _ error) {
	if caller.Kind != Studio {
		bytes = 0
	}
	return c.largeRequests.Take(ctx, bytes)
}
