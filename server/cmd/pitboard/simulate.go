package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/simulation"
	"github.com/pitboard/pitboard/server"
)

type simulateCommand struct {
	Game  string `arg:"" default:"both" enum:"racing,quiz,both" help:"What to simulate: racing, quiz or both."`
	Rules string `env:"PITBOARD_RULES" placeholder:"FILE" help:"TOML file of rules that differ from the defaults."`
	Seed  uint64 `placeholder:"N" help:"The same seed gives the same report."`

	Pilots         int     `default:"1000" help:"Racing: size of the league."`
	Days           int     `default:"112" help:"Racing: how long the league runs."`
	RacesPerDay    int     `default:"4" help:"Racing: how often each pilot queues."`
	MountAdvantage float64 `placeholder:"SHARE" help:"Racing: the share of even duels that the better creature wins. Default: the middle of the target."`

	Players int `default:"2000" help:"Quiz: how many players are measured."`

	League  bool `help:"Replay a running server's own races instead, under --rules if given. It changes nothing."`
	Suggest bool `help:"With --league: print the thresholds that meet the target shares."`
	serviceFlags
}

func (c simulateCommand) Validate(line *kong.Context) error {
	switch {
	case c.League:
		return c.validateLeague(line)
	case c.Suggest:
		return errors.New("--suggest needs --league")
	case min(c.Pilots, c.Players) < 10 || max(c.Pilots, c.Players) > 1_000_000:
		return errors.New("--pilots and --players must be from 10 to 1000000")
	case c.Days < 1 || c.RacesPerDay < 1:
		return errors.New("--days and --races-per-day must be 1 or more")
	case c.MountAdvantage == 0, c.MountAdvantage >= 0.5 && c.MountAdvantage < 1:
		return nil
	default:
		return errors.New("--mount-advantage must be at least 0.5 and under 1")
	}
}

func (c simulateCommand) Run(ctx context.Context) error {
	if c.League {
		return c.simulateLeague(ctx)
	}
	rules, err := server.LoadRules(c.Rules)
	if err != nil {
		return err
	}
	// A simulation is pure computation, so an interrupt returns without waiting for it.
	report := make(chan string, 1)
	go func() { report <- c.simulate(rules) }()
	select {
	case text := <-report:
		fmt.Println(text)
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c simulateCommand) simulate(rules domain.Rules) string {
	var reports []string
	if c.Game != "quiz" {
		reports = append(reports, strings.TrimSpace(simulation.Racing(rules.Racing, simulation.RacingOptions{
			Seed: c.Seed, Pilots: c.Pilots, Days: c.Days, RacesPerDay: c.RacesPerDay, MountAdvantage: c.MountAdvantage,
		}).String()), strings.TrimSpace(simulation.Rings(rules.Racing, simulation.RingOptions{
			Seed: c.Seed, Pilots: c.Pilots, Days: c.Days, RacesPerDay: c.RacesPerDay,
		}).String()))
	}
	if c.Game != "racing" {
		reports = append(reports, strings.TrimSpace(simulation.Quiz(rules.Quiz, simulation.QuizOptions{Seed: c.Seed, Players: c.Players}).String()))
	}
	return strings.Join(reports, "\n\n")
}
