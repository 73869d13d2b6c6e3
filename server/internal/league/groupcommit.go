package postgres

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// Races are written by group commit. A few writers each take every call that is
// waiting, and run them in one transaction. An idle server adds no delay, and a
// busy one spreads the cost of a transaction over many callers.

const (
	// groupEntries is the size at which a group takes no further call.
	groupEntries = 1000
	// largeGroupEntries is the size past which a group may idle for longer than other writes.
	largeGroupEntries = 5000
	// A group gets groupTimeout, and entryTimeout more for each of its entries:
	// the largest batch has 100,000 to rate and sign.
	groupTimeout = 30 * time.Second
	entryTimeout = 2 * time.Millisecond
)

// raceWriters leaves at least half the pool to everything else.
func raceWriters(poolSize int32) int {
	return max(1, min(int(poolSize)/2, max(2, runtime.GOMAXPROCS(0))))
}

// A raceCall is one caller's work on a paddock.
type raceCall struct {
	needs roll
	// run keeps its own result, refusal included. It may be run more than once.
	run func(*domain.Paddock)
	// done receives the outcome of the transaction.
	done chan error
}

// inPaddock runs work on the locked rows that it needs, and stores what it changes.
func inPaddock[T any](ctx context.Context, s *Store, needs roll, work func(*domain.Paddock) (T, error)) (T, error) {
	var result, none T
	var refusal error
	call := &raceCall{needs: needs, done: make(chan error, 1), run: func(p *domain.Paddock) { result, refusal = work(p) }}

	select {
	case s.raceCalls <- call:
	case <-ctx.Done():
		return none, translate(ctx.Err())
	case <-s.life.Done():
		return none, translate(s.life.Err())
	}
	select {
	case err := <-call.done:
		if err != nil {
			return none, err
		}
		return result, refusal
	case <-ctx.Done():
		return none, translate(ctx.Err())
	}
}

func (s *Store) writeRaces() {
	for {
		select {
		case first := <-s.raceCalls:
			s.settle(s.gather(first))
		case <-s.life.Done():
			return
		}
	}
}

// gather returns a call together with those that are waiting behind it.
func (s *Store) gather(first *raceCall) []*raceCall {
	group := []*raceCall{first}
	for entries := len(first.needs.players); entries < groupEntries; {
		select {
		case next := <-s.raceCalls:
			group = append(group, next)
			entries += 1 + len(next.needs.players)
		default:
			return group
		}
	}
	return group
}

// settle commits a group and tells its callers. A fault that may be one
// caller's alone is not shared: each is then tried by itself.
func (s *Store) settle(group []*raceCall) {
	err := s.commitGroup(group)
	for _, call := range group {
		if err != nil && len(group) > 1 && domain.CodeOf(err) == domain.CodeInternal {
			call.done <- s.commitGroup([]*raceCall{call})
		} else {
			call.done <- err
		}
	}
}

func (s *Store) commitGroup(group []*raceCall) (err error) {
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("panic while writing races: %v\n%s", v, debug.Stack())
		}
	}()
	var needs roll
	for _, call := range group {
		needs.players = append(needs.players, call.needs.players...)
		needs.creatures = append(needs.creatures, call.needs.creatures...)
		needs.races = append(needs.races, call.needs.races...)
	}
	timeout := groupTimeout + time.Duration(len(needs.players))*entryTimeout
	ctx, cancel := context.WithTimeout(s.life, timeout)
	defer cancel()

	return s.write(ctx, func(ctx context.Context, tx *txn) error {
		// The transaction idles while its races are rated.
		if len(needs.players) > largeGroupEntries {
			if err := tx.AllowIdling(ctx, timeout.Milliseconds()); err != nil {
				return err
			}
		}
		roster, err := tx.lockRoster(ctx, needs)
		if err != nil {
			return err
		}
		paddock := s.paddock(roster)
		for _, call := range group {
			call.run(paddock)
		}
		return tx.savePaddock(ctx, paddock)
	})
}
