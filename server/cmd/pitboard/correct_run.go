package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/pitboard/pitboard/server/internal/client"
	"github.com/pitboard/pitboard/server/internal/progress"
)

const pollInterval = 200 * time.Millisecond

// correctionFlags are what every correction takes.
type correctionFlags struct {
	Reason  string `required:"" placeholder:"TEXT" help:"Why, for whoever reviews the correction later."`
	ID      string `placeholder:"ID" help:"The correction's id. The same command with the same id applies it once at most. Default: a new one."`
	Yes     bool   `xor:"answer" help:"Apply the correction without asking."`
	Preview bool   `xor:"answer" help:"Show what the correction would do, and apply nothing."`

	movesFlag
	serviceFlags
}

// A sender sends the mutation of one correction. Its reply is not read.
type sender func(client.CorrectionInput) (reply any, err error)

// correct previews a correction, and applies it if the user agrees.
func (f correctionFlags) correct(ctx context.Context, api *client.Client, send sender) error {
	if f.ID == "" {
		f.ID = strings.ToLower(rand.Text()[:12])
	}
	fmt.Printf("The correction's id is %q.\n", f.ID)
	err := f.previewAndApply(ctx, api, send)
	if err != nil && ctx.Err() != nil {
		return fmt.Errorf("interrupted; the server finishes what it was sent, and the same command with --id %q goes on from there", f.ID)
	}
	return err
}

func (f correctionFlags) previewAndApply(ctx context.Context, api *client.Client, send sender) error {
	run := func(label string, preview bool) (c client.Correction, effects string, err error) {
		if _, err = send(client.CorrectionInput{Id: f.ID, Reason: f.Reason, Preview: preview}); err != nil {
			return c, "", err
		}
		if c, err = awaitCorrection(ctx, api, f.ID, label); err != nil {
			return c, "", err
		}
		if c.Status == client.CorrectionStatusFailed {
			return c, "", failure(c)
		}
		effects, err = f.describeEffects(ctx, api, c)
		return c, effects, err
	}

	c, previewed, err := run("previewing", true)
	if err != nil {
		return err
	}
	fmt.Print(previewed)
	switch {
	case c.Status == client.CorrectionStatusApplied:
		fmt.Printf("Correction %q was sent before, and is %s.\n", c.Id, state(c))
		return nil
	case f.Preview:
		fmt.Printf("Nothing was applied. To apply it, run the command with --id %q in place of --preview.\n", f.ID)
		return nil
	case !f.Yes:
		if err := confirm(ctx); err != nil {
			return fmt.Errorf("nothing was applied: %w; to apply it, run the command again with --id %q --yes", err, f.ID)
		}
	}

	_, applied, err := run("applying", false)
	if err != nil {
		return err
	}
	if applied != previewed {
		fmt.Print("The league has changed since the preview, so this is what the correction did.\n", applied)
	}
	fmt.Printf("Applied correction %q.\n", f.ID)
	return nil
}

// awaitCorrection shows a correction's progress, and returns it once it has ended.
func awaitCorrection(ctx context.Context, api *client.Client, id, label string) (client.Correction, error) {
	c, err := findCorrection(ctx, api, id)
	if err != nil || ended(c) {
		return c, err
	}
	meter := progress.Start(os.Stderr, label, 100, func(percent int) string { return fmt.Sprintf("%s: %d%%", label, percent) })
	defer meter.End()
	for err == nil && !ended(c) {
		select {
		case <-ctx.Done():
			return c, ctx.Err()
		case <-time.After(pollInterval):
		}
		if c, err = findCorrection(ctx, api, id); err == nil {
			meter.Set(int(100 * c.Progress))
		}
	}
	return c, err
}

func findCorrection(ctx context.Context, api *client.Client, id string) (client.Correction, error) {
	reply, err := client.FindCorrection(ctx, api, id)
	if err != nil {
		return client.Correction{}, err
	}
	if reply.Correction == nil {
		return client.Correction{}, fmt.Errorf(`no correction has the id %q; "pitboard correct list" lists them`, id)
	}
	return *reply.Correction, nil
}

func ended(c client.Correction) bool {
	return c.Status != client.CorrectionStatusWaiting && c.Status != client.CorrectionStatusRunning
}

func failure(c client.Correction) error {
	return fmt.Errorf("correction %q failed and changed nothing, and another try needs a new id: %s", c.Id, c.Failure)
}

// confirm asks at the terminal whether to apply a correction, and returns why not.
func confirm(ctx context.Context) error {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return errors.New("there is no terminal to ask at")
	}
	fmt.Fprint(os.Stderr, "Apply this correction? [y/N] ")
	answers := make(chan string, 1)
	go func() { // A signal does not end a read.
		line, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if answer != "y" && answer != "yes" {
			return errors.New("the answer was not yes")
		}
		return nil
	}
}
