package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Fault is one thing wrong with a file.
type Fault struct {
	Line    int
	Message string
}

func (f Fault) String() string { return fmt.Sprintf("line %d: %s", f.Line, f.Message) }

// A RefusedError lists the faults for which a file was refused. Nothing was imported.
type RefusedError struct {
	// Faults are in the order of their lines.
	Faults []Fault
	advice string
}

func (e *RefusedError) Error() string {
	var text strings.Builder
	fmt.Fprintf(&text, "the file has %s, so nothing was imported", count(len(e.Faults), "fault"))
	for _, f := range e.Faults {
		fmt.Fprintf(&text, "\n%s", f)
	}
	if e.advice != "" {
		fmt.Fprintf(&text, "\n%s", e.advice)
	}
	return text.String()
}

// refuse returns the error for a fault that refuses the whole file, even with SkipInvalid.
func refuse(line int, format string, args ...any) error {
	return &RefusedError{Faults: []Fault{{line, fmt.Sprintf(format, args...)}}}
}

// A unit is what is imported or left out whole: a race, a round or a question.
type unit struct {
	name   string
	line   int
	faults []Fault
	// spoiled means that the unit cannot be imported. It may have no fault of its
	// own, when the cause is reported once for several units.
	spoiled bool
}

// An item is a struct that embeds a unit.
type item interface{ head() *unit }

func (u *unit) head() *unit { return u }

func (u *unit) fault(line int, format string, args ...any) {
	u.spoiled = true
	u.faults = append(u.faults, Fault{line, fmt.Sprintf(format, args...)})
}

func sound[T item](items []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(i T) bool { return i.head().spoiled })
}

func faultsOf[T item](items []T) []Fault {
	var faults []Fault
	for _, i := range items {
		faults = append(faults, i.head().faults...)
	}
	slices.SortStableFunc(faults, func(a, b Fault) int { return cmp.Compare(a.Line, b.Line) })
	return faults
}

// sift ends the check of a file. It returns the items to import, or refuses
// the file. serverErr is any failure to compare the file with the server's data,
// and is reported together with the file's own faults.
func sift[T item](j *job, items []T, serverErr error) ([]T, error) {
	faults, kept := faultsOf(items), sound(items)
	switch {
	case len(faults) > 0 && len(kept) == 0:
		return nil, errors.Join(&RefusedError{Faults: faults}, serverErr)
	case len(faults) > 0 && !j.SkipInvalid:
		advice := fmt.Sprintf("mend the file, or pass --skip-invalid to import only the %s without a fault", count(len(kept), j.summary.noun))
		return nil, errors.Join(&RefusedError{faults, advice}, serverErr)
	case serverErr != nil:
		return nil, serverErr
	}
	for _, f := range faults {
		j.say("%s", f)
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
	j.say("left out %s (from line %d)", u.name, u.line)
}
