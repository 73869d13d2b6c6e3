package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/pitboard/pitboard/server/internal/client"
)

type checkCommand struct {
	Ratings bool `help:"Rate every race again, and compare the result with every license and class. It can take minutes."`

	serviceFlags
}

func (c checkCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	if c.Ratings {
		return checkRatings(ctx, api)
	}
	return checkBoards(ctx, api)
}

func checkBoards(ctx context.Context, api *client.Client) error {
	reply, err := client.CheckBoards(ctx, api)
	if err != nil {
		return err
	}
	check := reply.CheckBoards
	if len(check.Differences) == 0 {
		fmt.Printf("The boards agree with the database. Players checked: %d. Creatures checked: %d.\n", check.Players, check.Creatures)
		return nil
	}
	for _, difference := range check.Differences {
		fmt.Println(printable(difference))
	}
	return errors.New(`the boards differ from the database; "pitboard rebuild" puts them right`)
}

func checkRatings(ctx context.Context, api *client.Client) error {
	fmt.Fprintln(os.Stderr, "Rating every race again. In a large league this takes minutes.")
	reply, err := client.CheckRatings(ctx, api)
	if err != nil {
		return err
	}
	check := reply.CheckRatings
	if check.SinceUpgrade {
		fmt.Println("The check began at the upgrade. The races of the first release cannot be rated again, so the licenses that it left are taken as given.")
	}
	if len(check.Differences) == 0 {
		fmt.Printf("Every license and class follows from the results. Races rated again: %d. Licenses compared: %d.\n", check.Races, check.Players)
		return nil
	}
	for _, difference := range check.Differences {
		fmt.Println(printable(difference))
	}
	return errors.New("these licenses and classes do not follow from the results")
}
