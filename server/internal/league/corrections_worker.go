package league

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

const (
	// correctionDeadline bounds one job. A correction that it cuts short begins again.
	correctionDeadline = 6 * time.Hour
	// reportInterval is how often a running correction stores its progress. One
	// that has been silent for workerSilence is taken to have lost its node.
	reportInterval = 500 * time.Millisecond
	workerSilence  = 3 * time.Second
	// maxAttempts ends a correction that is cut short every time, so that the later ones can run.
	maxAttempts = 10
	// turnInterval is how often a worker asks for the history while another holds it.
	turnInterval = 200 * time.Millisecond
)

// ResumeCorrections sends a worker to a correction that has lost its own. A
// worker too many does no harm, since only one can hold the history.
func (l *League) ResumeCorrections(ctx context.Context) error {
	next, silent, err := l.UnfinishedCorrections(ctx, 1, workerSilence)
	if !silent {
		return err
	}
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error { return l.queue.Enqueue(ctx, tx, next[0]) })
}

// runCorrections is the worker. It runs the corrections in order, until none is unfinished.
func (l *League) runCorrections(ctx context.Context) error {
	for {
		if next, _, err := l.UnfinishedCorrections(ctx, 1, 0); len(next) == 0 {
			return err
		}
		if err := l.KeepHistory(ctx); err != nil {
			return err
		}
		c, err := l.runNext(ctx)
		switch {
		case err == nil && c.Number != 0:
			continue
		case err == nil, errors.Is(err, errEarlyHistoryPending):
			time.Sleep(turnInterval) // If ctx ends, the next query fails.
		case c.Number == 0:
			return err
		case ctx.Err() != nil, domain.CodeOf(err) == domain.CodeUnavailable:
			l.log.WarnContext(ctx, "a correction was cut short, and will begin again", "correction", c.ID, "error", err, "cause", errors.Unwrap(err))
			return err
		default:
			if err := l.fail(ctx, c, err); err != nil {
				return err
			}
		}
	}
}

// runNext runs the first unfinished correction in one transaction, and returns
// it. That is the zero value if there is none, or another worker has it.
func (l *League) runNext(ctx context.Context) (c domain.Correction, err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic: %v\n%s", v, debug.Stack())
		}
	}()
	err = l.withHistory(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		next, _, err := tx.UnfinishedCorrections(ctx, 1, 0)
		if len(next) == 0 {
			return err
		}
		found, err := tx.Corrections(ctx, next)
		if err != nil {
			return err
		}
		c = found[next[0]]
		return l.run(ctx, tx, c)
	})
	return c, err
}

func (l *League) fail(ctx context.Context, c domain.Correction, cause error) error {
	c.Status, c.Failure = domain.CorrectionFailed, "something went wrong on the server, and its log has the cause; nothing was changed"
	if refusal, ok := errors.AsType[*domain.Error](cause); ok {
		c.Failure = refusal.Message
	} else {
		l.log.ErrorContext(ctx, "a correction failed", "correction", c.ID, "error", cause)
	}
	// If another worker has the history by now, it is trying the correction again, and has the last word.
	return l.withHistory(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.ReportCorrection(ctx, c)
		return nil
	})
}

// begin counts an attempt at a correction, apart from its transaction.
func (l *League) begin(ctx context.Context, c domain.Correction) error {
	return l.aside.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		attempts, err := tx.BeginCorrection(ctx, c.Number)
		if attempts > maxAttempts {
			return domain.Errorf(domain.CodeConflict, "", "this was cut short %d times, and nothing was changed; the nodes' logs say why", maxAttempts)
		}
		return err
	})
}

// A progress reports how far a running correction has got, apart from its transaction.
type progress struct {
	league     *League
	correction domain.Correction
	reportedAt time.Time
}

func (p *progress) reach(ctx context.Context, done, total int) error {
	if time.Since(p.reportedAt) < reportInterval {
		return nil
	}
	const lastShown = 0.99 // The rest is the swap.
	p.correction.Status, p.correction.Progress = domain.CorrectionRunning, lastShown*min(1, float64(done)/float64(max(1, total)))
	p.reportedAt = time.Now()
	return p.league.aside.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.ReportCorrection(ctx, p.correction)
		return nil
	})
}
