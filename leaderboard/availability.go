package leaderboard

import (
	"context"
	"errors"

	"github.com/pitboard/pitboard/domain"
)

// Why the boards may be unavailable, besides a store's own errors.
var (
	errStarting  = errors.New("the database has not been read yet")
	errLost      = errors.New("the copy in Redis is missing or out of date, and is being rebuilt")
	errBehind    = errors.New("the projector has not caught up")
	errStalled   = errors.New("writes are waiting, and no projector is taking them")
	errOverdue   = errors.New("the projector is late in taking a player off the boards")
	errUnchecked = errors.New("the database cannot be asked whether a player has hidden")
)

func unavailable(cause error) error {
	return domain.Unavailable("the boards", cause)
}

// Ready returns nil if the boards could be read a moment ago, and otherwise
// the error that reading one gives.
func (b *Boards) Ready() error {
	if cause := b.outage.Load(); cause != nil {
		return unavailable(*cause)
	}
	return nil
}

// WaitReady returns when the boards can be read, or with the reason why they
// cannot when ctx ends.
func (b *Boards) WaitReady(ctx context.Context) error {
	for {
		changed := b.Changed()
		err := b.Ready()
		if err == nil {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return err
		}
	}
}

func (b *Boards) setOutage(cause error) {
	if cause != nil {
		if b.outage.Swap(&cause) == nil {
			b.log.Warn("the boards are unavailable", "cause", cause)
			b.metrics.available.Set(0)
			b.changes.fire()
		}
	} else if b.outage.Swap(nil) != nil {
		b.log.Info("the boards are available")
		b.metrics.available.Set(1)
		b.changes.fire()
	}
}
