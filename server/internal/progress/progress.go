// Package progress shows how far a command's work is: as a bar on a terminal,
// and elsewhere as a line for each tenth, which suits a log.
package progress

import (
	"fmt"
	"io"
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A Meter shows one piece of work. It ignores errors in writing, since a closed terminal must not stop the work.
type Meter struct {
	out         io.Writer
	line        func(done int) string
	bar         *progressbar.ProgressBar
	done, total int
}

// Start shows work of total steps. The bar has the label, and line words what is written in its place.
func Start(out io.Writer, label string, total int, line func(done int) string) *Meter {
	m := &Meter{out: out, line: line, total: total}
	if f, ok := out.(*os.File); ok && total > 0 && term.IsTerminal(int(f.Fd())) {
		m.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(f),
			progressbar.OptionSetDescription(label),
			progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true))
	}
	return m
}

// Add counts n more steps as done.
func (m *Meter) Add(n int) { m.Set(m.done + n) }

// Set says how many steps are done.
func (m *Meter) Set(done int) {
	switch {
	case m.bar != nil:
		_ = m.bar.Set(done)
	case 10*done/m.total > 10*m.done/m.total:
		_, _ = fmt.Fprintln(m.out, m.line(done))
	}
	m.done = done
}

// End leaves the bar's line.
func (m *Meter) End() {
	if m.bar != nil {
		_, _ = fmt.Fprintln(m.out)
	}
}
