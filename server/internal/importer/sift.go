package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// previewedRows is how many entries, questions or answers a dry run shows.
const previewedRows = 10

// sift ends the check of the files. It returns the items to import, or refuses
// them all. serverErr is any failure to compare them with the server's data,
// and is reported together with the files' own faults.
func sift[T item](j *job, items []T, serverErr error) ([]T, error) {
	faults, kept := faultsOf(items), sound(items)
	j.tellRemarks()
	if j.DryRun {
		preview(j, kept)
	}
	switch {
	case len(faults) > 0 && len(kept) == 0:
		return nil, errors.Join(&RefusedError{faults, j.advice}, serverErr)
	case len(faults) > 0 && !j.SkipInvalid:
		skip := fmt.Sprintf("mend the file, or pass --skip-invalid to import only the %s without a fault", count(len(kept), j.summary.noun))
		return nil, errors.Join(&RefusedError{faults, append(j.advice, skip)}, serverErr)
	case serverErr != nil:
		return nil, serverErr
	}
	for _, line := range slices.Concat(summarize(faults), j.advice) {
		j.say("%s", line)
	}
	for _, i := range items {
		if u := i.head(); u.spoiled {
			j.leaveOut(u)
		}
	}
	return kept, nil
}

func (j *job) leaveOut(u *unit) {
	j.summary.LeftOut++
	j.say("left out %s (from %s)", u.name, u.at)
}

func preview[T item](j *job, items []T) {
	var rows []string
	for _, i := range items[:min(len(items), previewedRows)] {
		rows = append(rows, i.understood()...)
	}
	if len(rows) == 0 {
		return
	}
	var text strings.Builder
	aligned := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows[:min(len(rows), previewedRows)] {
		_, _ = fmt.Fprintf(aligned, "  %s\n", row) // A Builder takes every write.
	}
	_ = aligned.Flush()
	j.say("the first rows, in the order of sending:")
	for line := range strings.Lines(text.String()) {
		j.say("%s", strings.TrimRight(line, " \n"))
	}
}

// labelled returns a cell of a dry run, which is empty without a value.
func labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + " " + quote(value)
}

// A remark is something about rows that is no fault, and is told once for them all.
type remark struct {
	text  string
	first Spot
	rows  int
}

func (j *job) remark(at Spot, text string) {
	i := slices.IndexFunc(j.remarks, func(r remark) bool { return r.text == text })
	if i < 0 {
		i, j.remarks = len(j.remarks), append(j.remarks, remark{text: text, first: at})
	}
	j.remarks[i].rows++
}

func (j *job) tellRemarks() {
	for _, r := range j.remarks {
		j.warn("%s: %s, from %s", r.text, count(r.rows, "row"), r.first)
	}
}
