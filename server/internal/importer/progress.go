package importer

import (
	"os"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows how far an import is: as a bar on a terminal, and elsewhere
// as a line for each tenth, which suits a log.
type progress struct {
	job         *job
	bar         *progressbar.ProgressBar
	done, total int
}

func (j *job) startProgress(total int) *progress {
	p := &progress{job: j, total: total}
	if f, ok := j.Output.(*os.File); ok && total > 0 && term.IsTerminal(int(f.Fd())) {
		p.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(f),
			progressbar.OptionSetDescription(j.summary.noun+"s"),
			progressbar.OptionShowCount(),
			progressbar.OptionSetRenderBlankState(true))
	}
	return p
}

func (p *progress) add(n int) {
	tenths := 10 * p.done / p.total
	p.done += n
	switch {
	case p.bar != nil:
		_ = p.bar.Add(n) // A closed terminal must not stop an import.
	case 10*p.done/p.total > tenths:
		p.job.say("sent %d of %s", p.done, count(p.total, p.job.summary.noun))
	}
}

func (p *progress) end() {
	if p.bar != nil {
		p.job.say("")
	}
}
