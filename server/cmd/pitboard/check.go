package main

import (
	"context"
	"errors"
	"fmt"
)

type checkCommand struct{ serviceFlags }

func (c checkCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	check, err := api.CheckBoards(ctx)
	if err != nil {
		return err
	}
	if len(check.Differences) == 0 {
		fmt.Printf("The boards agree with the record. Players checked: %d.\n", check.Players)
		return nil
	}
	for _, difference := range check.Differences {
		fmt.Println(difference)
	}
	return errors.New(`the boards differ from the record; "pitboard rebuild" puts them right`)
}
