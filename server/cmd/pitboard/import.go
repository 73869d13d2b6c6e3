package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/pitboard/pitboard/server/internal/client"
	"github.com/pitboard/pitboard/server/internal/importer"
)

type importCommand struct {
	Races     importRacesCommand     `cmd:"" help:"Import race results from CSV."`
	Questions importQuestionsCommand `cmd:"" help:"Import quiz questions from CSV, or from Open Trivia DB's JSON."`
	Answers   importAnswersCommand   `cmd:"" help:"Import answers to quiz questions from CSV."`
}

// importFlags are what every import takes.
type importFlags struct {
	File        *os.File `arg:"" help:"The file to import, or - for standard input."`
	SkipInvalid bool     `help:"Leave out what is faulty and say which, instead of refusing the file."`

	serviceFlags
}

// resultFlags are what the imports of players' results take.
type resultFlags struct {
	IDsAsPseudonyms bool               `name:"ids-as-pseudonyms" help:"Show the studio's id in public, as a new player's pseudonym."`
	DateOrder       importer.DateOrder `placeholder:"ORDER" help:"How to read 01/02/2024 when the file does not tell: day-first or month-first."`
}

type importRacesCommand struct {
	importFlags
	resultFlags
}

func (importRacesCommand) Help() string {
	return `The file has a row for each entry of each race, under these headers:

	race_id, finished_at, pilot, position
	optional: status, creature, time_ms, track, tournament, pseudonym

The whole file is checked first. Importing it again changes nothing.`
}

func (c importRacesCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Races, importer.Options{IDsAsPseudonyms: c.IDsAsPseudonyms, DateOrder: c.DateOrder})
}

type importQuestionsCommand struct {
	importFlags

	Verified bool `help:"Mark the questions as verified. Rated rounds ask no others."`
}

func (importQuestionsCommand) Help() string {
	return `A CSV file has a row for each question, under these headers:

	prompt, correct, wrong_1 (up to wrong_7), difficulty
	optional: id, marque, fact, chapter, verified

The whole file is checked first. Importing it again changes nothing.`
}

func (c importQuestionsCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Questions, importer.Options{Verified: c.Verified})
}

type importAnswersCommand struct {
	importFlags
	resultFlags

	CreateQuestions bool `help:"Add each unknown question as a retired placeholder."`
}

func (importAnswersCommand) Help() string {
	return `The file has a row for each answer, under these headers:

	player, question, correct
	optional: round_id, closed_at, elapsed_ms, options

The whole file is checked first. Importing it again changes nothing.`
}

func (c importAnswersCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Answers, importer.Options{
		IDsAsPseudonyms: c.IDsAsPseudonyms, DateOrder: c.DateOrder, CreateQuestions: c.CreateQuestions,
	})
}

type importFunc func(context.Context, *client.Client, io.Reader, importer.Options) (importer.Summary, error)

func (f importFlags) send(ctx context.Context, run importFunc, options importer.Options) error {
	defer f.File.Close()
	api, err := f.client()
	if err != nil {
		return err
	}
	options.SkipInvalid, options.Output = f.SkipInvalid, os.Stderr
	summary, err := run(ctx, api, f.File, options)
	if err != nil {
		return err
	}
	fmt.Println(summary)
	return nil
}
