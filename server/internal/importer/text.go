package importer

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	xunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// readText returns a file's text, with one kind of line end.
func readText(file io.Reader) (string, error) {
	decoded, err := io.ReadAll(transform.NewReader(file, xunicode.BOMOverride(transform.Nop)))
	if err != nil {
		return "", fmt.Errorf("read the file: %w", err)
	}
	text := lineEnds.Replace(string(decoded))
	if strings.TrimSpace(text) == "" {
		return "", errors.New("the file is empty")
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			return "", refuse(number, `this is not UTF-8 text; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8")`)
		}
	}
	return text, nil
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

// keyword reduces a column's name or a keyword to its letters and digits, in lower case.
func keyword(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(text))
}
