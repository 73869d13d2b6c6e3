// Package importer sends a studio's files of races, questions and answers to a
// server, through the public API.
//
// Every import reads all its files, checks them against what the server holds,
// and only then writes. What it sends depends on the files alone, so an
// interrupted import is finished by running it again.
package importer

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

// A File is one file of an import.
type File struct {
	// Name is its path, or empty for a file that has none.
	Name string
	io.Reader
}

// Options adjust an import. Each import ignores those that do not concern it.
type Options struct {
	// Columns gives the file's own name for a column of ours. An empty name leaves the column unread.
	Columns map[string]string
	// Values fills a column where the file has no value. In one, {file} is the file's name without its extension.
	Values map[string]string
	// Statuses gives the meaning of a result's code, or under "*" of every unknown one: FINISHED, DNF, DSQ or DNS.
	Statuses map[string]string
	// Key says how a file names an option. When it is empty, the file must show that.
	Key Key
	// Sheet names the sheet to read of a workbook that has several.
	Sheet string
	// DryRun writes nothing, and shows how the first rows were understood.
	DryRun bool
	// Replace lets a question take the id of an unrelated one.
	Replace bool
	// KeepAnswers and VoidAnswers hold the ids of questions whose earlier answers stand after their edit, or
	// are void. The id "*" is every other question whose edit leaves that open.
	KeepAnswers, VoidAnswers []string
	// SkipInvalid leaves out the faulty races, rounds or questions, where the
	// default is to refuse the file.
	SkipInvalid bool
	// IDsAsPseudonyms makes the studio's id the public name of a new player.
	IDsAsPseudonyms bool
	// Verified marks questions as verified, unless their row says otherwise.
	Verified bool
	// CreateQuestions adds a placeholder for each unknown question in a file of answers.
	CreateQuestions bool
	// DateOrder says how to read 01/02/2024 in a file whose dates do not show the order.
	DateOrder DateOrder
	// Output receives progress and warnings. The default is to drop them.
	Output io.Writer
	// Now is the clock by which a date in the future is refused. The default is time.Now.
	Now func() time.Time
}

// A Summary counts the races, questions or rounds of a finished import.
type Summary struct {
	noun   string
	dryRun bool
	// New, Edited and Unchanged count by what the server held. Only a question can be edited.
	New, Edited, Unchanged int
	// LeftOut counts the faulty ones, and the rounds of deleted players.
	LeftOut int
}

func (s Summary) imported() string { return count(s.New+s.Edited, s.noun) }

func (s Summary) String() string {
	verb := "imported "
	if s.dryRun {
		verb = "would import "
	}
	parts := []string{verb + s.imported()}
	if s.Edited > 0 {
		parts = append(parts, fmt.Sprintf("%d new and %d edited", s.New, s.Edited))
	}
	if s.Unchanged > 0 {
		parts = append(parts, fmt.Sprintf("%d already on the server", s.Unchanged))
	}
	if s.LeftOut > 0 {
		parts = append(parts, fmt.Sprintf("%d left out", s.LeftOut))
	}
	return strings.Join(parts, "; ")
}

// A job is one run of an import.
type job struct {
	Options
	api     *client.Client
	summary Summary
	remarks []remark
	// ignored is the unknown columns that were last warned of.
	ignored []string
	// advice is told after the faults.
	advice []string
}

func newJob(api *client.Client, noun string, o Options) *job {
	if o.Output == nil {
		o.Output = io.Discard
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return &job{Options: o, api: api, summary: Summary{noun: noun, dryRun: o.DryRun}}
}

// tally counts items that have been imported.
func tally[T item](j *job, items []T) {
	for _, i := range items {
		if i.head().effect == edits {
			j.summary.Edited++
		} else {
			j.summary.New++
		}
	}
}

// did returns the verb for something that a dry run only would do.
func (j *job) did(past, plain string) string {
	if j.DryRun {
		return "would " + plain
	}
	return past
}

func (j *job) say(format string, args ...any) {
	_, _ = fmt.Fprintf(j.Output, format+"\n", args...) // A closed terminal must not stop an import.
}

func (j *job) warn(format string, args ...any) { j.say("warning: "+format, args...) }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// some names the first few of a list that may be long.
func some(names []string) string { return upTo(5, names) }

func upTo(few int, names []string) string {
	var quoted []string
	for _, name := range names[:min(few, len(names))] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(names)-few)
	}
	return strings.Join(quoted, ", ")
}

// quote shows a file's text in a message: escaped, and cut if it is long.
func quote(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return fmt.Sprintf("%q", text)
}
