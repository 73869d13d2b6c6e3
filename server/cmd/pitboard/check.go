package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/pitboard/pitboard/server/internal/client"
)

type checkCommand struct{ serviceFlags }

func (c checkCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	reply, err := client.CheckBoards(ctx, api)
	if err != nil {
		return err
	}
	check := reply.CheckBoards
	if len(check.Differences) == 0 {
		fmt.Printf("The boards agree with the database. Players checked: %d.\n", check.Players)
		return nil
	}
	for _, difference := range check.Differences {
		fmt.Println(difference)
	}
	return errors.New(`the boards differ from the database; "pitboard rebuild" puts them right`)
}
