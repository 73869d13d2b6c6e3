package importer

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"slices"

	"github.com/xuri/excelize/v2"
)

// maxWorkbookBytes bounds a workbook once it is unpacked, and its sheet as text.
const maxWorkbookBytes = 256 << 20

func isWorkbook(file []byte) bool { return bytes.HasPrefix(file, []byte("PK\x03\x04")) }

// sheetAsCSV returns a sheet's cells as it shows them. The name may be empty if only one sheet is visible.
func sheetAsCSV(file []byte, name string, limit int) ([]byte, error) {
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
	rows, err := book.Rows(name)
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer rows.Close()
	var text bytes.Buffer
	out, room := csv.NewWriter(&text), limit
	for rows.Next() {
		cells, err := rows.Columns()
		for _, cell := range cells { // Many cells can share one long text, so a row is measured before it is written.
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

func unreadableWorkbook(err error) error {
	return fmt.Errorf(`this is no .xlsx workbook of up to %d MiB unpacked (%s); save it as "CSV UTF-8"`, maxWorkbookBytes>>20, quote(err.Error()))
}
