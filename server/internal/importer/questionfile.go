package importer

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

var wrongColumns = []column{"wrong_1", "wrong_2", "wrong_3", "wrong_4", "wrong_5", "wrong_6", "wrong_7"}

var questionLayout = layout{
	required: []column{"prompt", "correct", "wrong_1", "difficulty"},
	optional: slices.Concat(wrongColumns[1:], []column{"id", "marque", "fact", "chapter", "verified"}),
	aliases: map[column][]string{
		"prompt":  {"question"},
		"correct": {"correct_answer", "answer"},
		"id":      {"question_id"},
	},
}

type question struct {
	unit
	client.QuestionInput
	// states reports whether the file sets an optional column.
	states func(column) bool
}

// readQuestions returns a file's questions, faulty ones included, and each only once.
func (j *job) readQuestions(text string) ([]*question, error) {
	t, err := j.questionTable(text)
	if err != nil {
		return nil, err
	}
	var questions []*question
	byID := map[string]*question{}
	for _, r := range t.rows {
		q := j.readQuestion(r)
		switch first := byID[q.Id]; {
		case q.spoiled:
		case first == nil:
			byID[q.Id] = q
		case reflect.DeepEqual(q.QuestionInput, first.QuestionInput):
			j.warn("line %d repeats the question on line %d", q.line, first.line)
			continue
		case r.given("id") != "":
			q.fault(q.line, "id %s is also on line %d; each question needs its own", quote(q.Id), first.line)
		default:
			q.fault(q.line, "line %d has the same prompt and right answer, and differs otherwise; keep one, or give each an id", first.line)
		}
		questions = append(questions, q)
	}
	return questions, nil
}

func (j *job) questionTable(text string) (*table, error) {
	if looksLikeJSON(text) {
		return readTrivia(text)
	}
	return j.readTable(text, questionLayout)
}

func (j *job) readQuestion(r row) *question {
	q := &question{unit: unit{name: "question " + quote(r.text("prompt")), line: r.line}}
	u := &q.unit
	if r.unreadable != "" {
		u.fault(r.line, "%s", r.unreadable)
		return q
	}
	if !r.checkWidth(u) {
		return q
	}
	q.Prompt, _ = read(u, r, "prompt", parseText)
	correct, _ := read(u, r, "correct", parseText)
	q.Options = []string{asTyped(correct)}
	for _, c := range wrongColumns {
		if r.text(c) != "" { // "None" and "-" are real options here, and do not mean an empty cell.
			option, _ := read(u, r, c, parseText)
			q.Options = append(q.Options, asTyped(option))
		}
	}
	q.Estimate, _ = read(u, r, "difficulty", parseDifficulty)
	q.Marque, _ = readOptional(u, r, "marque", parseText)
	q.Chapter, _ = readOptional(u, r, "chapter", parseText)
	q.Fact, _ = readOptional(u, r, "fact", parseID)
	if q.Id, _ = readOptional(u, r, "id", parseID); q.Id == "" {
		q.Id = derivedID("q", strings.Join(strings.Fields(q.Prompt), " "), q.Options[0])
	}
	q.Verified = j.Verified
	if r.given("verified") != "" {
		q.Verified, _ = read(u, r, "verified", parseYesNo)
	}
	q.states = func(c column) bool {
		if c == "verified" {
			return j.Verified || r.given(c) != ""
		}
		return r.table.has(c)
	}
	if !q.spoiled {
		if err := checkQuestion(q.QuestionInput); err != nil {
			u.fault(r.line, "%v", err)
		}
	}
	return q
}

// asTyped undoes what a spreadsheet does to the options True and False.
func asTyped(option string) string {
	if option == "TRUE" || option == "FALSE" {
		return option[:1] + strings.ToLower(option[1:])
	}
	return option
}

func parseDifficulty(cell string) (client.Difficulty, error) {
	switch word := client.Difficulty(strings.ToUpper(keyword(cell))); word {
	case client.DifficultyEasy, client.DifficultyMedium, client.DifficultyHard:
		return word, nil
	}
	return "", errors.New("is not easy, medium or hard")
}

// derivedID names a thing by its content, so that it has the same id in every
// run. Changing how would make a repeated import add everything again.
func derivedID(prefix string, content ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(content, "\x00")))
	return fmt.Sprintf("%s-%x", prefix, sum[:12])
}
