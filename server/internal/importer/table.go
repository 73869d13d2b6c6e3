package importer

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// A table is a CSV file's data rows, found by the names of their columns.
type table struct {
	header
	rows []row
}

// A row is one row of a table, with its cells tidied.
type row struct {
	line  int
	cells []string
	table *table
	// unreadable says why a row that was made from JSON has no cells.
	unreadable string
}

func (j *job) readTable(text string, l layout) (*table, error) {
	h, err := findHeader(text, l)
	if err != nil {
		return nil, err
	}
	t := &table{header: h}
	if err := t.readRows(text[h.offset:]); err != nil {
		return nil, err
	}
	if n := len(t.rows); n > 0 && t.rows[n-1].isTotal(l) {
		j.warn("ignoring the totals on line %d", t.rows[n-1].line)
		t.rows = t.rows[:n-1]
	}
	if len(t.rows) == 0 {
		return nil, refuse(h.line, "there are no rows below the header")
	}
	if names := h.ignored(); len(names) > 0 {
		j.warn("ignoring %s: %s", count(len(names), "unknown column"), some(names))
	}
	return t, nil
}

// readRows reads text from the header on. Broken quoting refuses the whole file:
// it hides where rows begin, so we could not tell which races would lose an entry.
func (t *table) readRows(text string) error {
	var faults []Fault
	reader := newCSVReader(text, t.separator)
	for {
		from := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		broken, isBroken := errors.AsType[*csv.ParseError](err)
		switch {
		case !isBroken:
			line, _ := reader.FieldPos(0)
			t.add(t.line+line-1, tidyAll(cells))
		case errors.Is(err, csv.ErrBareQuote) && broken.StartLine == broken.Line: // as in: 17" wheels
			t.add(t.line+broken.Line-1, splitLeniently(text[from:reader.InputOffset()], t.separator))
		default:
			faults = append(faults, Fault{t.line + broken.StartLine - 1,
				`a quotation mark (") opens a cell and does not close it; put the whole cell in quotation marks, and double those inside it`})
		}
	}
	if len(faults) > 0 {
		return &RefusedError{Faults: faults}
	}
	return nil
}

// add keeps a row, unless it is empty, a code fence, or the header again.
func (t *table) add(line int, cells []string) {
	fence := len(cells) == 1 && strings.HasPrefix(cells[0], "```")
	if !fence && slices.ContainsFunc(cells, filled) && !slices.Equal(cells, t.names) {
		t.rows = append(t.rows, row{line: line, cells: cells, table: t})
	}
}

func filled(cell string) bool { return cell != "" }

// isTotal reports whether a row is labelled as a total, and could not be data.
func (r row) isTotal(l layout) bool {
	label := keyword(r.cells[0])
	return (label == "total" || label == "totals") && slices.ContainsFunc(l.required, func(c column) bool { return r.text(c) == "" })
}

// text returns a cell, which is empty if the file has no such column.
func (r row) text(c column) string {
	if i, ok := r.table.index[c]; ok && i < len(r.cells) {
		return r.cells[i]
	}
	return ""
}

// given returns a cell of an optional column, or "" if the cell holds a sign for "none".
func (r row) given(c column) string {
	switch cell := r.text(c); cell {
	case "-", "–", "—", "n/a", "N/A", "NA", "null", "NULL", "None", "NaN", `\N`:
		return ""
	default:
		return cell
	}
}

// checkWidth catches a separator inside a cell, which shifts all that follow.
func (r row) checkWidth(u *unit) bool {
	width := len(r.table.names)
	if len(r.cells) <= width || !slices.ContainsFunc(r.cells[width:], filled) {
		return true
	}
	u.fault(r.line, "the row has %d cells and the header %d; put a cell that holds %q in quotation marks", len(r.cells), width, r.table.separator)
	return false
}

// read parses a cell. If parse fails, u gets a fault made of the line, the column,
// the value and parse's error, which must therefore read like "is not a date".
func read[T any](u *unit, r row, c column, parse func(string) (T, error)) (value T, ok bool) {
	cell := r.text(c)
	value, err := parse(cell)
	switch {
	case err == nil:
		return value, true
	case cell == "":
		u.fault(r.line, "%s is empty", c)
	default:
		u.fault(r.line, "%s %s %v", c, quote(cell), err)
	}
	return value, false
}

// readOptional is as read, and gives the zero value for a cell that is not given.
func readOptional[T any](u *unit, r row, c column, parse func(string) (T, error)) (value T, ok bool) {
	if r.given(c) == "" {
		return value, true
	}
	return read(u, r, c, parse)
}

// agreed is a value that several rows give and must agree on, such as a race's date.
type agreed[T comparable] struct {
	value T
	// line and cell are where it was first given.
	line int
	cell string
}

func (a *agreed[T]) offer(u *unit, r row, c column, value T) {
	switch {
	case a.line == 0:
		*a = agreed[T]{value, r.line, string(c) + " " + quote(r.text(c))}
	case value != a.value:
		u.fault(r.line, "%s %s differs from %s on line %d, in the same %s", c, quote(r.text(c)), a.cell, a.line, u.name)
	}
}
