package admission

import (
	"net/http"
	"net/netip"
	"slices"

	"github.com/realclientip/realclientip-go"
)

// proxies are the peers that may say, in X-Forwarded-For, whom they speak for.
type proxies struct {
	trusted   []netip.Prefix
	forwarded realclientip.Strategy
}

func newProxies(trusted []string) (p proxies, err error) {
	ranges, err := realclientip.AddressesAndRangesToIPNets(trusted...)
	if err != nil {
		return p, err
	}
	for _, r := range ranges {
		prefix, err := netip.ParsePrefix(r.String())
		if err != nil {
			return p, err
		}
		p.trusted = append(p.trusted, prefix)
	}
	p.forwarded, err = realclientip.NewRightmostTrustedRangeStrategy("X-Forwarded-For", ranges)
	return p, err
}

func (p proxies) include(peer netip.Addr) bool {
	return slices.ContainsFunc(p.trusted, func(proxy netip.Prefix) bool { return proxy.Contains(peer) })
}

// Address returns the address that a request counts against. An IPv6 client
// has a whole /64 to choose from, so that counts as one.
func (c *Control) Address(r *http.Request) netip.Addr {
	if c.perSecond == 0 {
		return netip.Addr{}
	}
	peer, _ := netip.ParseAddrPort(r.RemoteAddr) // peers without an IP address share the zero one
	address := peer.Addr().Unmap()
	if c.proxies.include(address) {
		if client, err := netip.ParseAddr(c.proxies.forwarded.ClientIP(r.Header, r.RemoteAddr)); err == nil {
			address = client.Unmap()
		}
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().Addr()
	}
	return address
}
