package server

import (
	"context"
	"crypto/ed25519"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/upgrade"
	"github.com/pitboard/pitboard/server/league"
)

// openLeague connects to PostgreSQL, migrates it, and opens the league in it.
func (s *Server) openLeague(ctx context.Context, rules domain.Rules, recordKey ed25519.PrivateKey) (err error) {
	cfg := s.cfg
	if s.store, err = pg.Open(ctx, pg.Config{URL: cfg.DatabaseURL, OwnClock: cfg.Now, Log: cfg.Log, Metrics: s.metrics, Traces: cfg.Traces}); err != nil {
		return err
	}
	s.onShutdown(func() error { s.store.Close(); return nil })
	s.cfg.Now = s.store.Now
	if err := upgrade.Run(ctx, s.store, rules, cfg.upgrade()); err != nil {
		return err
	}

	s.league, err = league.Open(ctx, league.Config{
		DB: s.store, Rules: rules, RecordKey: recordKey, Redis: cfg.redis(), ServiceKeys: cfg.ServiceKeys, Log: cfg.Log,
		ParseRules: func(text string) (domain.Rules, error) {
			parsed, _, err := parseRules([]byte(text))
			return parsed, err
		},
	})
	if err != nil {
		return err
	}
	s.onShutdown(func() error {
		s.league.Close()
		// A restore may come next. If this fails, the next node to start on this database does it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = s.keepWithdrawals(ctx)
		return nil
	})
	return nil
}

func (c Config) redis() league.Redis {
	return leaderboard.Leagues{URL: c.RedisURL, Mode: c.RedisMode}
}

func (s *Server) freeFormerKeys(ctx context.Context) error {
	return s.league.FreeFormerKeys(ctx, s.cfg.redis())
}

func (s *Server) keepWithdrawals(ctx context.Context) error {
	return s.league.KeepWithdrawals(ctx, s.cfg.redis())
}
