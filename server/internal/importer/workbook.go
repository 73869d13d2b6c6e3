package importer

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"encoding/xml"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

const (
	// A workbook once it is unpacked, and its sheet as text, are bounded by maxWorkbookBytes. Past
	// smallWorkbookBytes they are also bounded by maxGrowth times the file, which few real ones reach.
	maxWorkbookBytes, smallWorkbookBytes, maxGrowth = 256 << 20, 32 << 20, 100
	// maxRowBytes admits a thousand columns of the longest text that a spreadsheet allows.
	maxRowBytes = 32 << 20
)

func isWorkbook(file []byte) bool { return bytes.HasPrefix(file, []byte("PK\x03\x04")) }

// sheetAsCSV returns a sheet's cells as it shows them. The name may be empty if only one sheet is visible.
func sheetAsCSV(file []byte, name string) ([]byte, error) {
	limit := min(maxWorkbookBytes, max(smallWorkbookBytes, maxGrowth*len(file)))
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{
		UnzipSizeLimit: int64(limit), UnzipXMLSizeLimit: int64(limit),
		ShortDatePattern: "yyyy-mm-dd", // A spreadsheet shows such a date as its reader's country does.
	})
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer book.Close()
	sheets := slices.DeleteFunc(book.GetSheetList(), func(sheet string) bool {
		shown, _ := book.GetSheetVisible(sheet) // The name is the workbook's own.
		return !shown && sheet != name
	})
	switch {
	case len(sheets) == 0:
		return nil, unreadableWorkbook(excelize.ErrWorkbookFileFormat)
	case name == "" && len(sheets) == 1:
		name = sheets[0]
	case !slices.Contains(sheets, name):
		return nil, fmt.Errorf("the workbook has the sheets %s; name one, as in --sheet %s", upTo(namesShown, sheets), shellWord(sheets[0]))
	}
	if rowBytes(book) > maxRowBytes/repeats(book) {
		return nil, fmt.Errorf("a row of the workbook could hold more than %d MiB of text; save it as CSV", maxRowBytes>>20)
	}
	rows, err := book.Rows(name)
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer rows.Close()
	var text bytes.Buffer
	out, room := csv.NewWriter(&text), limit
	for rows.Next() {
		cells, err := rows.Columns()
		for _, cell := range cells {
			if room -= len(cell) + 1; room < 0 {
				return nil, fmt.Errorf("the sheet holds more than %d MiB of text; save it as CSV", limit>>20)
			}
		}
		if err := cmp.Or(err, out.Write(cells)); err != nil {
			return nil, unreadableWorkbook(err)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, unreadableWorkbook(err)
	}
	out.Flush()
	return text.Bytes(), nil
}

// rowBytes returns the most that a row could take from the shared texts and formats. A workbook stores
// each of those once, but excelize copies it for every cell, and builds a row whole before it can be measured.
func rowBytes(book *excelize.File) int64 {
	longest, most := map[string]int64{}, map[string]int64{} // by the element's name
	for _, part := range book.Pkg.Range {
		data, _ := part.([]byte)
		tokens := xml.NewDecoder(bytes.NewReader(data))
		tokens.CharsetReader = book.CharsetReader
		var row, lastRow int64
		inRow, hasRows := map[string]int64{}, false
		for from := int64(0); ; from = tokens.InputOffset() {
			token, err := tokens.Token()
			if err != nil {
				break // The part has ended, is no XML, or is spoiled where excelize stops too.
			}
			element, _ := token.(xml.StartElement)
			switch name := element.Name.Local; name {
			case "si", "numFmt":
				_ = tokens.Skip() // The next token fails likewise.
				longest[name] = max(longest[name], tokens.InputOffset()-from)
			case "row":
				hasRows = true
				if row = cmp.Or(rowNumber(element), row+1); row > lastRow { // Otherwise excelize joins it to the last.
					lastRow = row
					clear(inRow)
				}
			case "c", "v":
				if hasRows { // Charts and the list of formulas use these names too.
					inRow[name]++
					most[name] = max(most[name], inRow[name])
				}
			}
		}
	}
	return most["c"]*longest["numFmt"] + most["v"]*longest["si"] // Only a cell with a value shows a shared text.
}

func rowNumber(row xml.StartElement) (n int64) {
	for _, a := range row.Attr {
		if a.Name.Local == "r" {
			n, _ = strconv.ParseInt(a.Value, 10, 64)
		}
	}
	return n
}

// repeats returns how often a format could show a cell's text. In excelize, a zero beside an @ does so too.
func repeats(book *excelize.File) int64 {
	most := 1
	if formats := book.Styles.NumFmts; formats != nil {
		for _, f := range formats.NumFmt {
			if code := f.FormatCode + f.FormatCode16; strings.Contains(code, "@") {
				most = max(most, strings.Count(code, "@")+strings.Count(code, "0"))
			}
		}
	}
	return int64(most)
}

func unreadableWorkbook(err error) error {
	return fmt.Errorf(`this is no .xlsx workbook of up to %d MiB unpacked, and %d times its size (%s); save it as "CSV UTF-8"`,
		maxWorkbookBytes>>20, maxGrowth, quote(err.Error()))
}
