package admission

import (
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"sync"

	"github.com/realclientip/realclientip-go"
)

// proxies are the peers that may say, in X-Forwarded-For, whom they speak for.
type proxies struct {
	trusted   []netip.Prefix
	forwarded realclientip.Strategy

	log    *slog.Logger
	warned sync.Once
}

func newProxies(trusted []string, log *slog.Logger) (*proxies, error) {
	p := &proxies{log: log}
	ranges, err := realclientip.AddressesAndRangesToIPNets(trusted...)
	if err != nil {
		return nil, err
	}
	for _, r := range ranges {
		prefix, err := netip.ParsePrefix(r.String())
		if err != nil {
			return nil, err
		}
		p.trusted = append(p.trusted, prefix)
	}
	p.forwarded, err = realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges)
	return p, err
}

func (p *proxies) include(peer netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(proxy netip.Prefix) bool { return proxy.Contains(peer) })
}

// warnOf logs only once, because any client can send the header.
func (p *proxies) warnOf(peer netip.Addr) {
	p.warned.Do(func() {
		p.log.Warn("X-Forwarded-For came from a peer that is not in PITBOARD_TRUSTED_PROXIES, and is ignored; "+
			"if that peer is your proxy, list it there, or all its clients share one rate limit", "peer", peer)
	})
}

// Address returns the address that a request counts against. An IPv6 client
// has a whole /64 to choose from, so that counts as one.
func (c *Control) Address(r *http.Request) netip.Addr {
	if c.limits.Rate == 0 {
		return netip.Addr{}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // peers without an IP address share the zero one
	address := peer.Addr().Unmap()
	if c.proxies.include(address) {
		if client, err := netip.ParseAddr(c.proxies.forwarded.ClientIP(r.Header, r.RemoteAddr)); err == nil {
			address = client.Unmap()
		}
	} else if len(r.Header["X-Forwarded-For"]) > 0 {
		c.proxies.warnOf(address)
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}
