package leaderboard

import (
	"context"
	"errors"
	"time"

	"github.com/pitboard/pitboard/domain"
)

const (
	monitorInterval = 250 * time.Millisecond
	progressTimeout = time.Second
	// hideDeadline is how long a player who has left the boards may still be in
	// the copy. With monitorInterval it makes up the second that is promised.
	hideDeadline = 750 * time.Millisecond
)

// Why the boards may be unavailable, besides a store's own errors.
var (
	errStarting = errors.New("the record has not been read yet")
	errLost     = errors.New("the copy in Redis is missing or out of date, and is being rebuilt")
	errOverdue  = errors.New("the projector is late in taking a player off the boards")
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

// monitor decides whether the copy may be served. It is also the backstop for
// notices, which Redis may drop.
func (b *Boards) monitor(ctx context.Context, recheck <-chan struct{}) {
	ticker := time.NewTicker(monitorInterval)
	defer ticker.Stop()

	// While the record cannot be read, what it said last stands.
	objection := errStarting
	for {
		if progress, err := b.progress(ctx); err == nil {
			b.raiseFloor(progress.Batch)
			b.metrics.lag.Set(progress.Lag.Seconds())
			objection = nil
			if progress.UrgentLag > hideDeadline {
				objection = errOverdue
			}
		}
		outage := objection
		if outage == nil {
			outage = b.probe(ctx)
		}
		if ctx.Err() != nil {
			return
		}
		b.setOutage(outage)

		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		case <-recheck:
		}
	}
}

func (b *Boards) progress(ctx context.Context) (Progress, error) {
	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	return b.record.Progress(ctx)
}

// probe tests the copy as a read would, and makes up for missed wake-ups.
func (b *Boards) probe(ctx context.Context) error {
	floor := b.floor.Load()
	s, _, err := b.inspect(ctx)
	if err != nil {
		return err
	}
	if s.live == 0 || s.batch < floor {
		return errLost
	}
	b.raiseFloor(s.batch)
	missed := b.announced.Swap(s.batch) < s.batch
	if b.owedWake.Swap(false) || missed {
		b.changes.fire()
	}
	return nil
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

func (b *Boards) raiseFloor(batch int64) {
	for {
		floor := b.floor.Load()
		if batch <= floor || b.floor.CompareAndSwap(floor, batch) {
			return
		}
	}
}
