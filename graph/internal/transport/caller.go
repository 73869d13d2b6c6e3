package transport

import (
	"context"
	"net/netip"
	"strings"
)

// caller is whoever sent a request, as far as limits are concerned.
type caller struct {
	address netip.Addr
	service bool
}

func (c caller) maxBody() int {
	if c.service {
		return maxServiceBody
	}
	return maxBody
}

func (c caller) maxCost() int {
	if c.service {
		return maxServiceCost
	}
	return maxCost
}

// admit counts one request against an address, and authenticates its token.
func (h *Handler) admit(ctx context.Context, address netip.Addr, token string) (context.Context, caller, error) {
	c := caller{address: address}
	if err := h.addresses.check(address); err != nil && !h.isServiceKey(ctx, token) {
		return nil, c, err
	}
	ctx, service, err := h.cfg.Authenticate(ctx, token)
	c.service = service && err == nil
	h.addresses.charge(c, 1)
	return ctx, c, err
}

// isServiceKey asks with a cancelled context, so that a flood of made-up tokens reaches no store.
func (h *Handler) isServiceKey(ctx context.Context, token string) bool {
	ctx, cancel := context.WithCancel(ctx)
	cancel()
	_, service, err := h.cfg.Authenticate(ctx, token)
	return service && err == nil
}

// bearerToken returns the token in an Authorization value. A value of another
// form is taken whole, so that it fails as a token and never passes as anonymous.
func bearerToken(authorization string) string {
	scheme, token, _ := strings.Cut(strings.TrimSpace(authorization), " ")
	if strings.EqualFold(scheme, "Bearer") {
		return strings.TrimSpace(token)
	}
	return strings.TrimSpace(authorization)
}
