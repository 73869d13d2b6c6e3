package server

import (
	"context"
	"crypto/ed25519"
	"errors"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/internal/embedded"
	"github.com/pitboard/pitboard/server/internal/league"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// openLeague connects to PostgreSQL, migrates it, and opens the league in it.
func (s *Server) openLeague(ctx context.Context, rules domain.Rules, recordKey ed25519.PrivateKey) (err error) {
	cfg := s.cfg
	if s.store, err = postgres.Open(ctx, postgres.Config{URL: cfg.DatabaseURL, OwnClock: cfg.Now, Log: cfg.Log, Metrics: s.metrics}); err != nil {
		return err
	}
	s.onShutdown(func() error { s.store.Close(); return nil })
	if cfg.Now == nil {
		s.cfg.Now = s.store.Now
	}

	s.league, err = league.Open(ctx, league.Config{
		Store: s.store, Rules: rules, RecordKey: recordKey, Now: s.cfg.Now, Log: cfg.Log,
		ParseRules: func(text string) (domain.Rules, error) {
			parsed, _, err := parseRules([]byte(text))
			return parsed, err
		},
	})
	if err != nil {
		return err
	}
	s.onShutdown(func() error { s.league.Close(); return nil })

	changed, err := s.league.ClaimKeys(ctx, s.keys())
	if changed && err == nil {
		cfg.Log.WarnContext(ctx, `the database was restored, moved, upgraded or copied, so its boards are built under new keys; `+
			`if it is a copy, it still signs with its original's key until you run "pitboard fork"`, "league", s.league.ID())
	}
	return err
}

func (s *Server) keys() league.Keys {
	return leaderboard.Leagues{URL: s.cfg.RedisURL, Mode: s.cfg.RedisMode}
}

func (s *Server) freeFormerKeys(ctx context.Context) error {
	return s.league.FreeFormerKeys(ctx, s.keys())
}

// Fork makes a copy of a league's database a league of its own, with its own
// keys in Redis and its own key for the Race Record. No node may be running on
// it. The database is that of DatabaseURL, or else the private one in DataDir.
func Fork(ctx context.Context, cfg Config) (err error) {
	if cfg, err = cfg.complete(); err != nil {
		return err
	}
	if cfg.DatabaseURL == "" {
		pg, startErr := embedded.StartPostgres(ctx, cfg.DataDir)
		if startErr != nil {
			return startErr
		}
		defer func() { err = errors.Join(err, pg.Stop()) }()
		cfg.DatabaseURL = pg.URL()
	}
	store, err := postgres.Open(ctx, postgres.Config{URL: cfg.DatabaseURL, Log: cfg.Log})
	if err != nil {
		return err
	}
	defer store.Close()
	return league.Fork(ctx, store)
}
