package admission

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// watchInterval is how often the key of an open connection is checked.
const watchInterval = 250 * time.Millisecond

var errKeyEnded = domain.Errorf(domain.CodeUnauthenticated, "", "the key has been revoked, or has expired")

// Watch calls lapsed once, if before ctx ends the caller's key stops working or
// can no longer be checked. It does nothing for a caller without a key that could.
func (c *Control) Watch(ctx context.Context, caller Caller, token string, lapsed func(error)) {
	if caller.Key == nil || caller.Key.FromSettings() {
		return
	}
	go func() {
		ticker := time.NewTicker(watchInterval)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
			case <-ctx.Done():
				return
			}
			p, err := c.authenticator.Key(ctx, token)
			if err == nil && p.Kind != Studio {
				err = errKeyEnded
			}
			if err != nil && ctx.Err() == nil {
				lapsed(err)
				return
			}
		}
	}()
}
