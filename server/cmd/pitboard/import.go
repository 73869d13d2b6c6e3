package main

import (
	"context"
	"fmt"
	"os"

	"github.com/pitboard/pitboard/server/internal/client"
	"github.com/pitboard/pitboard/server/internal/importer"
)

type importCommand struct {
	Races     importRacesCommand     `cmd:"" help:"Import race results from CSV or a workbook."`
	Questions importQuestionsCommand `cmd:"" help:"Import quiz questions from CSV, a workbook or Open Trivia DB's JSON."`
	Answers   importAnswersCommand   `cmd:"" help:"Import answers to quiz questions from CSV or a workbook."`
}

// importFlags are what every import takes.
type importFlags struct {
	Files       []*os.File        `arg:"" name:"file" help:"The files to import, or - for standard input."`
	Column      map[string]string `mapsep:"none" placeholder:"COLUMN=NAME" help:"What the file calls a column, such as pilot='Cust ID'."`
	Set         map[string]string `mapsep:"none" placeholder:"COLUMN=VALUE" help:"A value that the file lacks. In it, {file} is the file's name, and {NAME} a column's value."`
	Sheet       string            `placeholder:"NAME" help:"The sheet to read, of a workbook that has several."`
	DryRun      bool              `help:"Show how the first rows are read and what would change, and write nothing."`
	SkipInvalid bool              `help:"Leave out what is faulty and say which, instead of refusing the file."`

	serviceFlags
}

// resultFlags are what the imports of players' results take.
type resultFlags struct {
	IDsAsPseudonyms bool               `name:"ids-as-pseudonyms" help:"Show the studio's id in public, as a new player's pseudonym."`
	DateOrder       importer.DateOrder `placeholder:"ORDER" help:"How to read 01/02/2024 or 01/02/24 when the file does not tell: day-first or month-first."`
}

// keyFlags are what the imports that name options take.
type keyFlags struct {
	Key importer.Key `placeholder:"KEY" help:"How the file names an option when it does not tell: text, letter, from-0 or from-1."`
}

type importRacesCommand struct {
	importFlags
	resultFlags

	Status map[string]string `mapsep:"none" placeholder:"CODE=MEANING" help:"What a result's code means: FINISHED, DNF, DSQ or DNS. The code * is every unknown one."`
}

func (importRacesCommand) Help() string {
	return `The file has a row for each entry of each race, under these headers:

	race_id, finished_at, pilot, position
	optional: status, creature, time_ms or time_s, laps, track, tournament, pseudonym, rated

The whole file is checked first. Importing it again changes nothing.`
}

func (c importRacesCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Races, importer.Options{IDsAsPseudonyms: c.IDsAsPseudonyms, DateOrder: c.DateOrder, Statuses: c.Status})
}

type importQuestionsCommand struct {
	importFlags
	keyFlags

	Verified bool `help:"Mark the questions as verified. No round asks any other."`
	Replace  bool `help:"Let a question take the id of an unrelated one on the server."`

	KeepAnswers []string `sep:"none" placeholder:"ID" help:"A question whose earlier answers stand, as after a respelling. The id * is every one in doubt."`
	VoidAnswers []string `sep:"none" placeholder:"ID" help:"A question whose earlier answers are void, since its key was wrong. The id * is every one in doubt."`
}

func (importQuestionsCommand) Help() string {
	return `A CSV file has a row for each question, under these headers:

	prompt, correct, wrong_1 (up to wrong_7) or options, difficulty
	optional: id, explanation, marque, fact, chapter, verified

The whole file is checked first. Importing it again changes nothing.`
}

func (c importQuestionsCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Questions, importer.Options{
		Verified: c.Verified, Replace: c.Replace, Key: c.Key, KeepAnswers: c.KeepAnswers, VoidAnswers: c.VoidAnswers,
	})
}

type importAnswersCommand struct {
	importFlags
	resultFlags
	keyFlags

	CreateQuestions bool `help:"Add each unknown question as a retired placeholder."`
}

func (importAnswersCommand) Help() string {
	return `The file has a row for each answer, under these headers:

	player, question, correct
	optional: round_id, closed_at, elapsed_ms, mode, option, options

The whole file is checked first. Importing it again changes nothing.`
}

func (c importAnswersCommand) Run(ctx context.Context) error {
	return c.send(ctx, importer.Answers, importer.Options{
		IDsAsPseudonyms: c.IDsAsPseudonyms, DateOrder: c.DateOrder, CreateQuestions: c.CreateQuestions, Key: c.Key,
	})
}

type importFunc func(context.Context, *client.Client, []importer.File, importer.Options) (importer.Summary, error)

func (f importFlags) send(ctx context.Context, run importFunc, options importer.Options) error {
	files := make([]importer.File, len(f.Files))
	for i, file := range f.Files {
		defer file.Close()
		if files[i].Reader = file; file != os.Stdin {
			files[i].Name = file.Name()
		}
	}
	api, err := f.client()
	if err != nil {
		return err
	}
	options.Columns, options.Values, options.DryRun, options.SkipInvalid, options.Output = f.Column, f.Set, f.DryRun, f.SkipInvalid, os.Stderr
	options.Sheet = f.Sheet
	if f.DryRun {
		options.Output = os.Stdout
	}
	summary, err := run(ctx, api, files, options)
	if err != nil {
		return err
	}
	fmt.Println(summary)
	return nil
}
