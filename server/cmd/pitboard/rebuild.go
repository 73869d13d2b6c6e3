package main

import (
	"context"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

type rebuildCommand struct{ serviceFlags }

func (c rebuildCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	began := time.Now()
	reply, err := client.RebuildBoards(ctx, api)
	if err != nil {
		return err
	}
	fmt.Printf("Rebuilt the boards in %s. Players on a board: %d.\n", time.Since(began).Round(time.Millisecond), reply.RebuildBoards.Players)
	return nil
}
