package postgres

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// spellGap is how long a kind of failure must stay away before it is logged again.
const spellGap = time.Minute

// failures tells the operator why callers get UNAVAILABLE.
type failures struct {
	log *slog.Logger

	mu   sync.Mutex
	last map[failure]time.Time
}

func newFailures(cfg Config) *failures {
	return &failures{log: cfg.Log, last: map[failure]time.Time{}}
}

// note reports the cause of an UNAVAILABLE error, and returns any error as it is.
func (f *failures) note(err error) error {
	if e, ok := errors.AsType[*domain.Error](err); ok && e.Code == domain.CodeUnavailable {
		f.report(e.Cause)
	}
	return err
}

// report logs the first failure of a spell. A caller who left is no failure, and
// a lock timeout is no fault, since a writer may ask for one so as not to wait.
func (f *failures) report(cause error) {
	if errors.Is(cause, context.Canceled) {
		return
	}
	kind := cmp.Or(classify(cause), failedConnection)
	if conflicted(cause) {
		kind = failedConflict
	}
	if kind != failedLock && f.beginsSpell(kind) {
		f.log.Error("the database is failing", "kind", kind, "cause", cause)
	}
}

func (f *failures) beginsSpell(kind failure) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.last[kind]
	f.last[kind] = time.Now()
	return time.Since(last) > spellGap
}
