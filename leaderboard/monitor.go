package leaderboard

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/pitboard/pitboard/domain"
)

const (
	monitorInterval = 250 * time.Millisecond
	progressTimeout = time.Second
	// hideDeadline is how long a player who has hidden may still be in the copy
	// before the boards stop. With monitorInterval it adds up to the one second
	// that the manual promises.
	hideDeadline = 750 * time.Millisecond
)

// Why the boards may be unavailable, besides a store's own errors.
var (
	errStarting = errors.New("the database has not been read yet")
	errLost     = errors.New("the copy in Redis is missing or out of date, and is being rebuilt")
	errBehind   = errors.New("the projector has not caught up")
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

// watch keeps [Boards.Ready] up to date. It also wakes subscribers for any
// batch whose notice Redis dropped.
func (b *Boards) watch(ctx context.Context, recheck <-chan struct{}) {
	ticker := time.NewTicker(monitorInterval)
	defer ticker.Stop()

	m := monitor{Boards: b}
	for {
		outage := m.observe(ctx)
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

// monitor remembers what it takes to decide whether the copy may be served.
type monitor struct {
	*Boards
	// progress is what the database said last, which is used while it cannot be read.
	progress *Progress
	// backlog is the last outbox row that was waiting when an outage's cause
	// went away, or 0. Until that row is projected the copy is an older one.
	backlog int64
}

// observe returns why the boards must not be served now, or nil.
func (m *monitor) observe(ctx context.Context) error {
	m.poll(ctx)
	if m.progress == nil {
		return errStarting
	}
	if err := m.probe(ctx); err != nil {
		m.backlog = 0
		return err
	}
	if m.progress.UrgentLag > hideDeadline {
		return errOverdue
	}
	if m.Ready() != nil {
		m.poll(ctx) // The probe may have waited for Redis while more was written.
		m.backlog = cmp.Or(m.backlog, m.progress.Newest)
		if !m.progress.covers(m.backlog) {
			return errBehind
		}
	}
	m.backlog = 0
	return nil
}

func (m *monitor) poll(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, progressTimeout)
	defer cancel()
	if progress, err := m.db.Progress(ctx); err == nil {
		m.progress = &progress
		m.noteBatch(progress.Batch)
		m.metrics.lag.Set(progress.Lag.Seconds())
	}
}

// probe tests the copy as a read would, and makes up for missed wake-ups.
func (b *Boards) probe(ctx context.Context) error {
	s, _, err := b.inspectCurrent(ctx)
	if err != nil {
		return err
	}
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
