package server

import (
	"context"
	"crypto/ed25519"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/league"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// openLeague connects to PostgreSQL, migrates it, and opens the league in it.
func (s *Server) openLeague(ctx context.Context, rules domain.Rules, recordKey ed25519.PrivateKey) (err error) {
	cfg := s.cfg
	if s.store, err = postgres.Open(ctx, postgres.Config{URL: cfg.DatabaseURL, Log: cfg.Log, Metrics: s.metrics}); err != nil {
		return err
	}
	s.onShutdown(func() error { s.store.Close(); return nil })
	if cfg.Now == nil {
		s.cfg.Now = s.store.Now
	}

	if s.league, err = league.Open(ctx, league.Config{Store: s.store, Rules: rules, RecordKey: recordKey, Now: s.cfg.Now}); err != nil {
		return err
	}
	s.onShutdown(func() error { s.league.Close(); return nil })
	return nil
}
