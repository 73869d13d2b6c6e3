package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

// recovery compares how long the boards are away after a loss with the first release's time on the same league.
func (l *league) recovery(ctx context.Context, release string) error {
	rounds, err := takeTurns(l.recovering(ctx, l.Binary), l.recovering(ctx, release), slices.Repeat([]time.Duration{0}, max(1, l.Rounds)))
	if err != nil {
		return err
	}
	median := rounds.median()
	headline("a rebuild after a loss, of the first release's time", 1/median.ratio(), "×", atMost(0.25))
	detail("seconds", "%.1f and %.1f", median.subject.elapsed.Seconds(), median.baseline.elapsed.Seconds())
	rounds.details("Pitboard", "the release")
	return nil
}

// recovering empties Redis under a node, and times it until it serves all its boards again.
func (l *league) recovering(ctx context.Context, binary string) turn {
	return func(time.Duration) (s sample, err error) {
		defer func(own string) { l.Binary = own }(l.Binary)
		l.Binary = binary
		err = l.serving(ctx, "rebuild", func() error {
			if err := l.awaitReadiness(ctx, "ready\n"); err != nil {
				return err
			}
			if err := l.withRedis(func(boards *redis.Client) error { return boards.FlushAll(ctx).Err() }); err != nil {
				return err
			}
			s, err = measure(l.pids(), func(s *sample) error {
				s.count = l.Players
				return errors.Join(l.awaitReadiness(ctx, "ready, but the boards are unavailable\n"), l.awaitReadiness(ctx, "ready\n"))
			})
			return err
		})
		return s, err
	}
}

// awaitReadiness waits until the node's /readyz says something.
func (l *league) awaitReadiness(ctx context.Context, want string) error {
	ctx, cancel := context.WithTimeout(ctx, 10*patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, l.node.url+"/readyz", nil)
	if err != nil {
		return err
	}
	for {
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return fmt.Errorf("waiting for %q: %w", want, err)
		}
		got, err := io.ReadAll(response.Body)
		if err = errors.Join(err, response.Body.Close()); err != nil || string(got) == want {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// withRedis calls use with a connection to the league's Redis.
func (l *league) withRedis(use func(*redis.Client) error) error {
	options, err := redis.ParseURL(l.redis.URL())
	if err != nil {
		return err
	}
	options.ReadTimeout = patience
	boards := redis.NewClient(options)
	defer boards.Close()
	return use(boards)
}
