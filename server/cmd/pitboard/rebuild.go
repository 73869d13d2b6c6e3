package main

import (
	"context"
	"fmt"
	"time"
)

type rebuildCommand struct{ serviceFlags }

func (c rebuildCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	began := time.Now()
	players, err := api.RebuildBoards(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("Rebuilt the boards in %s. Players read: %d.\n", time.Since(began).Round(time.Millisecond), players)
	return nil
}
