package main

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

type amendCommand struct {
	Race    string   `arg:"" help:"The race's id."`
	Results []result `arg:"" name:"result" help:"One for each entry, in the order of entry."`

	correctionFlags
}

func (amendCommand) Help() string {
	return `A result is a position, DNF or DSQ. A time in milliseconds may follow an @:

	pitboard correct amend heat-7 2 1 DNF 3@61250 --reason "the photo finish"

The results replace the race's own, so a time that is left out is dropped.`
}

func (c amendCommand) Run(ctx context.Context) error {
	api, err := c.client()
	if err != nil {
		return err
	}
	if err := c.showEntries(ctx, api); err != nil {
		return err
	}
	results := make([]client.ResultInput, len(c.Results))
	for i, r := range c.Results {
		results[i] = client.ResultInput(r)
	}
	return c.correct(ctx, api, func(in client.CorrectionInput) (any, error) { return client.AmendRace(ctx, api, in, c.Race, results) })
}

// showEntries says who gets which result, since the order of entry is easily mistaken.
func (c amendCommand) showEntries(ctx context.Context, api *client.Client) error {
	reply, err := client.RaceResults(ctx, api, c.Race)
	if err != nil || len(reply.RaceAccounts) == 0 {
		return err // The amendment's refusal says what is wrong with the race.
	}
	rows := []string{"ENTRY\tPLAYER\tRESULT\tAMENDED"}
	for i, entry := range reply.Race.Entries {
		player, amended := "a bot, or deleted", "none given"
		if name := reply.RaceAccounts[i].Pseudonym; name != "" {
			player = strconv.Quote(name)
		}
		if i < len(c.Results) {
			amended = c.Results[i].String()
		}
		rows = append(rows, fmt.Sprintf("%d\t%s\t%s\t%s", i+1, player, result(entry), amended))
	}
	fmt.Print(table(rows))
	return nil
}

// A result is how one entry ended. A position or time of zero is none.
type result client.ResultInput

// UnmarshalText reads 2, DNF or 3@61250.
func (r *result) UnmarshalText(text []byte) error {
	place, time, timed := strings.Cut(strings.ToUpper(string(text)), "@")
	*r = result{Status: client.FinishStatus(place)}
	valid := r.Status == client.FinishStatusDnf || r.Status == client.FinishStatusDsq
	if !valid {
		r.Status = client.FinishStatusFinished
		r.Position, valid = positive(place)
	}
	if valid && timed {
		r.TimeMs, valid = positive(time)
	}
	if !valid {
		return fmt.Errorf("%q is not a result; write a position, DNF or DSQ, and any time in milliseconds after an @, like 3@61250", text)
	}
	return nil
}

func positive(digits string) (n int, ok bool) {
	parsed, err := strconv.ParseInt(digits, 10, 32)
	return int(parsed), err == nil && parsed > 0
}

func (r result) String() string {
	text := printable(string(r.Status))
	if r.Position > 0 {
		text = "P" + strconv.Itoa(r.Position)
	}
	if r.TimeMs > 0 {
		text += fmt.Sprintf(" in %d ms", r.TimeMs)
	}
	return text
}
