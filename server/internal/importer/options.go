package importer

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// readOptions returns a question's options, with the right one first. The
// others have a column each, or are listed in one, with or without the right one.
func readOptions(u *unit, r row) []string {
	correct, ok := read(u, r, "correct", parseText)
	var wrong []string
	switch h := r.header; {
	case h.gives("wrong_1"):
	case h.gives("wrong"):
		wrong, _ = read(u, r, "wrong", parseList)
	default:
		all, listed := read(u, r, "options", parseList)
		if i := slices.IndexFunc(all, func(option string) bool { return asTyped(option) == asTyped(correct) }); i >= 0 {
			wrong = slices.Delete(all, i, i+1)
		} else if ok && listed {
			u.fault(r.at, "correct %s is not among the options %s; write the right option's text, and part the options with |", quote(correct), some(all))
		}
	}
	for _, c := range wrongColumns {
		if r.text(c) != "" { // "None" and "-" are real options here, and do not mean an empty cell.
			option, _ := read(u, r, c, parseText)
			wrong = append(wrong, option)
		}
	}
	return append([]string{correct}, wrong...)
}

// parseList reads a JSON list of texts, or texts that are parted by bars, by line breaks or by semicolons.
func parseList(cell string) (items []string, err error) {
	switch {
	case json.Unmarshal([]byte(cell), &items) == nil:
	case strings.HasPrefix(cell, "[") && strings.HasSuffix(cell, "]"):
		return nil, errors.New("is not a list of texts in double quotation marks")
	case strings.Contains(cell, "|"):
		items = strings.Split(cell, "|")
	case strings.Contains(cell, "\n"):
		items = strings.Split(cell, "\n")
	case !strings.Contains(cell, ";") && strings.Contains(cell, ", "):
		return nil, errors.New("is ambiguous: it could be one option or several; part several with |, and end a single one with |")
	default:
		items = strings.Split(cell, ";")
	}
	items = slices.DeleteFunc(tidyAll(items), func(item string) bool { return item == "" })
	if len(items) == 0 {
		return nil, errors.New("lists no option")
	}
	for _, item := range items {
		if _, err := parseText(item); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// asTyped undoes what a spreadsheet does to the options True and False.
func asTyped(option string) string {
	if option == "TRUE" || option == "FALSE" {
		return option[:1] + strings.ToLower(option[1:])
	}
	return option
}
