package importer

import (
	"encoding/csv"
	"slices"
	"strings"
)

// A column is a column's name, as the manual spells it.
type column string

// A layout is the columns of one kind of file.
type layout struct {
	required, optional []column
	// aliases are other names for a column, used when its own is absent.
	aliases map[column][]string
}

// A header is the row that names a file's columns.
type header struct {
	// line counts from 1, and offset is in bytes from the start of the text.
	line, offset int
	separator    rune
	names        []string
	index        map[column]int
}

// deepestHeader is the last line on which a header is looked for, below titles and export details.
const deepestHeader = 50

// findHeader returns the first line that names all the required columns,
// trying each separator on each line.
func findHeader(text string, l layout) (header, error) {
	var (
		closest      header
		missing      = l.required
		number, from int
	)
	for line := range strings.Lines(text) {
		if number++; number > deepestHeader {
			break
		}
		for _, separator := range ",;\t|" {
			h := header{line: number, offset: from, separator: separator, names: splitLeniently(line, separator)}
			h.index = l.locate(h.names)
			absent := slices.DeleteFunc(slices.Clone(l.required), h.has)
			if len(absent) == 0 {
				return h, h.checkRepeats()
			}
			if len(absent) < len(missing) {
				closest, missing = h, absent
			}
		}
		from += len(line)
	}
	if closest.line == 0 {
		return header{}, refuse(1, `no header row was found; save the file as "CSV UTF-8", with a row that names the columns %s`, list(l.required))
	}
	return header{}, refuse(closest.line, "the header lacks %s; the required columns are %s", list(missing), list(l.required))
}

func (l layout) locate(names []string) map[column]int {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = keyword(name)
	}
	index := map[column]int{}
	for _, c := range slices.Concat(l.required, l.optional) {
		for _, name := range append([]string{string(c)}, l.aliases[c]...) {
			if i := slices.Index(keys, keyword(name)); i >= 0 {
				index[c] = i
				break
			}
		}
	}
	return index
}

func (h header) has(c column) bool {
	_, ok := h.index[c]
	return ok
}

func (h header) reads(position int) bool {
	for _, i := range h.index {
		if i == position {
			return true
		}
	}
	return false
}

func (h header) checkRepeats() error {
	for i, name := range h.names {
		if !h.reads(i) {
			continue
		}
		if k := slices.IndexFunc(h.names[i+1:], func(other string) bool { return keyword(other) == keyword(name) }); k >= 0 {
			return refuse(h.line, "columns %d and %d are both named %s; remove or rename one", i+1, i+k+2, quote(name))
		}
	}
	return nil
}

// ignored returns the header's names that match no known column.
func (h header) ignored() []string {
	var names []string
	for i, name := range h.names {
		if name != "" && !h.reads(i) {
			names = append(names, name)
		}
	}
	return names
}

func newCSVReader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma = separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = separator != '\t' // Tabs count as space, so trimming would drop the empty cells between them.
	return r
}

// splitLeniently reads one line, taking a stray quotation mark as text.
func splitLeniently(line string, separator rune) []string {
	r := newCSVReader(line, separator)
	r.LazyQuotes = true
	cells, _ := r.Read() // With lazy quotes, only an empty line fails.
	return tidyAll(cells)
}

func tidyAll(cells []string) []string {
	for i, cell := range cells {
		cells[i] = tidy(cell)
	}
	return cells
}

func list(columns []column) string {
	return strings.Join(namesOf(columns), ", ")
}

func namesOf(columns []column) []string {
	return mapped(columns, func(c column) string { return string(c) })
}
