package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime/pprof"
	"time"

	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/heap"
)

// nodeCommand is `pitboard serve` with two things that the product must not
// offer: a profiler, and a clock that can be set.
type nodeCommand struct {
	server.Config

	LogLevel slog.Level
	// Profile is the file for a CPU profile of the node's whole life.
	Profile string
	// Ahead sets the league's clock forward.
	Ahead time.Duration
}

func (c nodeCommand) Run(ctx context.Context) error {
	slog.SetLogLoggerLevel(c.LogLevel)
	c.Now = func() time.Time { return time.Now().Add(c.Ahead) }
	defer heap.Reserve()()
	node, err := server.Start(ctx, c.Config)
	if err != nil {
		return err
	}
	return errors.Join(c.announceAndWait(ctx, node), node.Shutdown(context.WithoutCancel(ctx)))
}

func (c nodeCommand) announceAndWait(ctx context.Context, node *server.Server) error {
	if c.Profile != "" {
		file, err := os.Create(c.Profile)
		if err != nil {
			return err
		}
		defer file.Close()
		if err := pprof.StartCPUProfile(file); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	fmt.Println(node.URL())
	<-ctx.Done()
	return nil
}
