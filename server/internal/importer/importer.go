// Package importer sends a studio's files of races, questions and answers to a
// server, through the public API.
//
// Every import reads the whole file, checks it against what the server holds,
// and only then writes. What it sends depends on the file alone, so an
// interrupted import is finished by running it again.
package importer

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/pitboard/pitboard/server/internal/client"
)

// Options adjust an import. Each import ignores those that do not concern it.
type Options struct {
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
	noun string
	// Imported counts those sent to the server.
	Imported int
	// Unchanged counts the races and questions that the server held already.
	Unchanged int
	// LeftOut counts the faulty ones, and the rounds of deleted players.
	LeftOut int
}

func (s Summary) String() string {
	parts := []string{"imported " + count(s.Imported, s.noun)}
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
}

func newJob(api *client.Client, noun string, o Options) *job {
	if o.Output == nil {
		o.Output = io.Discard
	}
	if o.Now == nil {
		o.Now = time.Now
	}
	return &job{Options: o, api: api, summary: Summary{noun: noun}}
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
func some(names []string) string {
	const few = 5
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
