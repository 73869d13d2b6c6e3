package importer

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

const maxFiles = 1000

// A source is a file's text, with one kind of line end.
type source struct {
	text string
	// label names the file in messages, if there are several, and stem is what {file} stands for.
	label, stem string
}

func (s source) line(number int) Spot { return Spot{File: s.label, Line: number} }

// readTables makes a table of each file.
func (j *job) readTables(files []File, parse func(source) (*table, error)) ([]*table, error) {
	if len(files) > maxFiles {
		return nil, fmt.Errorf("an import takes up to %d files, and this one has %d", maxFiles, len(files))
	}
	tables := make([]*table, len(files))
	for i, file := range files {
		s, err := j.readSource(file, len(files) > 1)
		if err == nil {
			tables[i], err = parse(s)
		}
		if err != nil {
			return nil, err
		}
	}
	return tables, nil
}

func (j *job) readSource(file File, labelled bool) (s source, err error) {
	if _, name := filepath.Split(file.Name); name != "" {
		s.stem = strings.TrimSuffix(name, filepath.Ext(name))
	}
	if labelled {
		s.label = cmp.Or(file.Name, "-")
	}
	decoded, err := io.ReadAll(transform.NewReader(file, xunicode.BOMOverride(transform.Nop)))
	if err != nil {
		return s, fmt.Errorf("read the file: %w", err)
	}
	if isWorkbook(decoded) {
		if decoded, err = sheetAsCSV(decoded, j.Sheet, maxWorkbookBytes); err != nil {
			return s, refuse(s.line(1), "%v", err)
		}
	}
	if s.text = lineEnds.Replace(string(decoded)); strings.TrimSpace(s.text) == "" {
		return s, refuse(s.line(1), "the file is empty")
	}
	number := 0
	for line := range strings.Lines(s.text) {
		if number++; !utf8.ValidString(line) {
			return s, refuse(s.line(number), `this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8")`)
		}
	}
	return s, nil
}

// tidy gives one spelling to texts that look the same, so that a no-break
// space or a separate accent does not make a second pilot.
func tidy(text string) string {
	return strings.TrimSpace(norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.Is(unicode.Zs, r):
			return ' '
		case r == '\u200b' || r == '\ufeff': // zero-width spaces
			return -1
		}
		return r
	}, text)))
}

// visible drops the characters that show nothing, such as the direction marks that come
// along with a pasted id. Joiners and selectors stay in the scripts and emoji that are spelled with them.
func visible(text string) string {
	const lastEuropean, firstTag = '\u058f', '\U000e0020'
	var previous rune
	return tidy(strings.Map(func(r rune) rune {
		spells := previous > lastEuropean && (unicode.In(r, unicode.Join_Control, unicode.Variation_Selector) || r >= firstTag)
		if !spells && unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		previous = r
		return r
	}, text))
}

// keyword reduces a column's name or a keyword to its letters and digits, in lower case.
func keyword(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}
