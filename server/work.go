package server

import (
	"context"
	"errors"
	"sync"
	"time"
)

const (
	// jobInterval is how often a node looks for work that the league's clock has made due.
	jobInterval = time.Second
	// tidyInterval is how often, by the league's clock, what has lapsed is cleared away.
	tidyInterval = 10 * time.Minute
)

// startWork starts the background work. Every node runs all of it, and the
// database sees to it that each piece is done once.
func (s *Server) startWork(ctx context.Context) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	s.onShutdown(func() error {
		cancel()
		running.Wait()
		return nil
	})
	repeat := func(name string, every time.Duration, job func(context.Context) error) {
		running.Go(func() { s.repeat(ctx, name, every, job) })
	}

	running.Go(func() { s.boards.Run(ctx) })
	repeat("archive seasons", 0, s.league.ArchiveSeasons)
	repeat("close idle rounds", 0, s.league.CloseIdleRounds)
	repeat("store guests' visits", 0, s.league.StoreGuestVisits)
	repeat("clear expired tokens", tidyInterval, s.league.ClearExpiredTokens)
	if lifetime := s.cfg.GuestLifetime; lifetime > 0 {
		repeat("clear guests", tidyInterval, func(ctx context.Context) error { return s.league.ClearGuests(ctx, lifetime) })
	}
}

// repeat runs a job until ctx ends, leaving at least a time between successes.
// A spell of failures is logged once.
func (s *Server) repeat(ctx context.Context, name string, every time.Duration, job func(context.Context) error) {
	ticker := time.NewTicker(jobInterval)
	defer ticker.Stop()

	var due time.Time
	for failing := false; ; {
		if now := s.cfg.Now(); every == 0 || !now.Before(due) {
			err := job(ctx)
			if err == nil {
				due = now.Add(every)
			} else if !failing && ctx.Err() == nil {
				s.cfg.Log.ErrorContext(ctx, "a background job failed, and will be tried again", "job", name, "error", err, "cause", errors.Unwrap(err))
			}
			failing = err != nil
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}
