package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
)

// jsonStart matches an object or a list of objects, also below comments or a
// code fence. A CSV file may well open with a title such as [draft].
var jsonStart = regexp.MustCompile("^(?:\\s*(?://|```).*\\n)*\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]])")

func looksLikeJSON(text string) bool { return jsonStart.MatchString(text) }

// A triviaQuestion is a question as Open Trivia DB gives it.
type triviaQuestion struct {
	Question         string   `json:"question"`
	Difficulty       string   `json:"difficulty"`
	CorrectAnswer    string   `json:"correct_answer"`
	IncorrectAnswers []string `json:"incorrect_answers"`
}

// readTrivia reads Open Trivia DB's JSON into the table that the same questions make in CSV.
func readTrivia(text string) (*table, error) {
	from := jsonStart.FindStringSubmatchIndex(text)[2]
	body := strings.TrimRight(text[from:], "` \t\n")
	lines := lineCounter{text: text}

	var whole json.RawMessage
	if broken, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(body), &whole)); ok {
		return nil, refuse(lines.at(from+int(broken.Offset)-1), "this is not valid JSON: %v; look for a comma too many or too few, or a file cut short", broken)
	}

	t := &table{}
	t.names = namesOf(slices.Concat([]column{"prompt", "difficulty", "correct"}, wrongColumns))
	t.index = questionLayout.locate(t.names)
	decoder := json.NewDecoder(strings.NewReader(body))
	for found := seekResults(decoder); found && decoder.More(); {
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return nil, fmt.Errorf("read the questions: %w", err)
		}
		r := row{line: lines.at(from + int(decoder.InputOffset()) - len(raw)), table: t}
		r.cells, r.unreadable = triviaCells(raw)
		t.rows = append(t.rows, r)
	}
	if len(t.rows) == 0 {
		return nil, refuse(lines.at(from), `the JSON holds no questions; they go in a list, bare or under "results"`)
	}
	return t, nil
}

// seekResults moves a decoder of valid JSON into the list of questions.
func seekResults(decoder *json.Decoder) bool {
	token, _ := decoder.Token()
	for token == json.Delim('{') && decoder.More() {
		if key, _ := decoder.Token(); key == "results" {
			token, _ = decoder.Token()
			break
		}
		if decoder.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
	return token == json.Delim('[')
}

func triviaCells(raw json.RawMessage) (cells []string, fault string) {
	var q triviaQuestion
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, &q)); ok {
		switch wrong.Field {
		case "":
			return nil, fmt.Sprintf("a question must be a JSON object, and this is a %s", wrong.Value)
		case "incorrect_answers":
			return nil, `"incorrect_answers" must be a list of texts in quotation marks`
		}
		return nil, fmt.Sprintf("%q must be a text in quotation marks", wrong.Field)
	}
	cells = slices.Concat([]string{q.Question, q.Difficulty, q.CorrectAnswer}, q.IncorrectAnswers)
	cells = tidyAll(mapped(cells, html.UnescapeString))
	for i, key := range []string{"question", "difficulty", "correct_answer", "incorrect_answers"} {
		if i >= len(cells) || cells[i] == "" {
			return cells, fmt.Sprintf("%q is missing or empty", key)
		}
	}
	if strings.Contains(cells[0], "%20") && !strings.Contains(cells[0], " ") {
		return cells, `"question" is percent-encoded; download the questions again without the parameter encode`
	}
	if n := len(q.IncorrectAnswers); n > len(wrongColumns) {
		return cells, fmt.Sprintf(`"incorrect_answers" has %d items, and the limit is %d`, n, len(wrongColumns))
	}
	return cells, ""
}

// A lineCounter finds the lines of offsets that are asked for in rising order.
type lineCounter struct {
	text           string
	offset, breaks int
}

func (c *lineCounter) at(offset int) int {
	c.breaks += strings.Count(c.text[c.offset:offset], "\n")
	c.offset = offset
	return c.breaks + 1
}
