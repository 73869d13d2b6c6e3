package domain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain/quiz"
)

// Limits on a question. An option may be as long as a prompt.
const (
	MaxPromptLength = 1000
	MinOptions      = 2
	MaxOptions      = 8
)

// QuestionEdit is a question as its writer sends it. Fact, MarqueName and
// Chapter may be blank.
type QuestionEdit struct {
	ID, Prompt                string
	Options                   []string
	CorrectOption             int
	Estimate                  quiz.Estimate
	Fact, MarqueName, Chapter string
	Verified, Retired         bool
}

// Questions checks a batch of edits. It returns them as new questions, and the
// marques that they name, each spelled as it first was.
func (r Rules) Questions(edits []QuestionEdit) ([]quiz.Question, []quiz.Marque, error) {
	return r.questions("questions", edits)
}

// questions blames an error on an item of the list at a field.
func (r Rules) questions(field string, edits []QuestionEdit) ([]quiz.Question, []quiz.Marque, error) {
	if err := CheckCount(field, len(edits), MaxBatch, "questions in a batch"); err != nil {
		return nil, nil, err
	}
	questions := make([]quiz.Question, len(edits))
	var marques []quiz.Marque
	indexOf, named := make(map[string]int, len(edits)), map[string]bool{"": true}
	for i, e := range edits {
		err := e.Check()
		if first, repeated := indexOf[e.ID]; repeated {
			err = Invalid("id", "%s[%d] has the id %q too; send each question once", field, first, e.ID)
		}
		if err != nil {
			return nil, nil, Under(err, "%s[%d]", field, i)
		}
		q := quiz.Question{
			ID: e.ID, Prompt: e.Prompt, Options: e.Options, CorrectOption: e.CorrectOption,
			Fact: cmp.Or(strings.TrimSpace(e.Fact), e.ID), Marque: quiz.MarqueID(e.MarqueName), Chapter: strings.TrimSpace(e.Chapter),
			Verified: e.Verified, Retired: e.Retired, Estimate: e.Estimate, Difficulty: r.Quiz.StartingDifficulty(e.Estimate),
		}
		if !named[q.Marque] {
			marques = append(marques, quiz.Marque{ID: q.Marque, Name: strings.Join(strings.Fields(e.MarqueName), " ")})
		}
		questions[i], indexOf[q.ID], named[q.Marque] = q, i, true
	}
	return questions, marques, nil
}

// Check refuses a question that could not be asked.
func (e QuestionEdit) Check() error {
	return cmp.Or(
		CheckID("id", e.ID),
		checkWording("prompt", e.Prompt),
		e.checkOptions(),
		CheckText("fact", e.Fact, MaxIDLength),
		checkMarqueName(e.MarqueName),
		CheckText("chapter", e.Chapter, MaxIDLength),
	)
}

func (e QuestionEdit) checkOptions() error {
	if len(e.Options) < MinOptions {
		return Invalid("options", "a question has at least %d options, and this one has %d", MinOptions, len(e.Options))
	}
	if err := CheckCount("options", len(e.Options), MaxOptions, "options"); err != nil {
		return err
	}
	for i, option := range e.Options {
		field := fmt.Sprintf("options[%d]", i)
		if err := checkWording(field, option); err != nil {
			return err
		}
		same := func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(option) }
		if slices.ContainsFunc(e.Options[:i], same) {
			return Invalid(field, "the option %q is there twice, and a player could not tell the two apart", option)
		}
	}
	if e.CorrectOption < 0 || e.CorrectOption >= len(e.Options) {
		return Invalid("correctOption", "the options are numbered from 0 to %d, so none is %d", len(e.Options)-1, e.CorrectOption)
	}
	return nil
}

func checkWording(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return Invalid(field, "the text cannot be blank")
	}
	return CheckText(field, text, MaxPromptLength)
}

func checkMarqueName(name string) error {
	if err := CheckText("marque", name, MaxIDLength); err != nil || strings.TrimSpace(name) == "" {
		return err
	}
	id := quiz.MarqueID(name)
	if id == "" {
		return Invalid("marque", "a marque's name needs a letter or a digit, and %q has none", name)
	}
	return CheckText("marque", id, MaxIDLength)
}

// FactPool selects the facts that could count for a player, in one marque or in all.
type FactPool struct {
	Player PlayerID
	Marque string
}
