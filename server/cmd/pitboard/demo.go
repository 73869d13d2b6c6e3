package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"github.com/alecthomas/kong"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/client"
	"github.com/pitboard/pitboard/server/internal/demo"
)

const demoBanner = `
The demo is serving at %[1]s

  Live boards     %[1]s/
  Stream overlay  %[1]s/overlay
  Playground      %[1]s/playground
  GraphQL         %[1]s/graphql
  Service key     %[2]s

Ctrl-C stops it and deletes its data.

`

type demoCommand struct {
	Pilots int           `default:"300" help:"Size of the league."`
	Pace   time.Duration `default:"1s" help:"Time between two heats at the top of the board."`

	nodeFlags
}

func (demoCommand) Help() string {
	return `The demo runs its own PostgreSQL and Redis in a temporary folder, whatever
DATABASE_URL and REDIS_URL say. The other commands find its service key by themselves.`
}

// keepDemoOffRealStores removes the demo's settings that name a store, so that a
// DATABASE_URL left in a shell never makes it write to a real database.
func keepDemoOffRealStores(k *kong.Kong) error {
	for _, command := range k.Model.Children {
		if command.Name == "demo" {
			command.Flags = slices.DeleteFunc(command.Flags, func(f *kong.Flag) bool {
				return slices.Contains([]string{"database-url", "redis-url", "redis-mode"}, f.Name)
			})
		}
	}
	return nil
}

func (c demoCommand) Validate() error {
	if c.Pilots < 10 || c.Pace <= 0 {
		return errors.New("--pilots must be 10 or more, and --pace more than 0s")
	}
	return nil
}

func (c demoCommand) Run(ctx context.Context) (err error) {
	throwaway := c.nodeFlags
	throwaway.Throwaway = true
	if throwaway.DataDir, err = os.MkdirTemp("", "pitboard-demo-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(throwaway.DataDir)) }()
	return throwaway.serve(ctx, func(node *server.Server) error { return c.play(ctx, node) })
}

func (c demoCommand) play(ctx context.Context, node *server.Server) error {
	if withdraw, err := offerDemoKey(c.DataDir, node); err != nil {
		slog.WarnContext(ctx, "the other commands will need PITBOARD_SERVICE_KEY", "error", err)
	} else {
		defer withdraw()
	}
	api, err := client.New(client.Options{URL: node.URL(), Key: node.ServiceKey()})
	if err != nil {
		return err
	}
	defer api.Close()

	shownKey := node.ServiceKey()
	if len(c.ServiceKeys) > 0 {
		shownKey = "the one that you set" // It may be a production key, so it is not printed.
	}
	slog.InfoContext(ctx, "seeding the league")
	return demo.Run(ctx, api, demo.Options{
		Pilots: c.Pilots,
		Pace:   c.Pace,
		Ready:  func() { fmt.Printf(demoBanner, node.URL(), shownKey) },
	})
}
