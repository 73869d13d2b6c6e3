package play

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

// Limits on a question. An option or an explanation may be as long as a prompt.
const (
	MaxPromptLength = 1000
	MinOptions      = 2
	MaxOptions      = 8
)

// QuestionEdit is a question as its writer sends it. Explanation, Fact,
// MarqueName, Chapter and EarlierAnswers may be blank.
type QuestionEdit struct {
	ID, Prompt, Explanation   string
	Options                   []string
	CorrectOption             int
	Estimate                  quiz.Estimate
	Fact, MarqueName, Chapter string
	Verified, Retired         bool
	EarlierAnswers            quiz.EarlierAnswers
}

// Questions checks a batch of edits. It returns them as new questions, and the
// marques that they name, each spelled as it first was.
func Questions(r *domain.Rules, edits []QuestionEdit) ([]quiz.Question, []quiz.Marque, error) {
	return checkEdits(r, "questions", edits)
}

// checkEdits blames an error on an item of the list at a field.
func checkEdits(r *domain.Rules, field string, edits []QuestionEdit) ([]quiz.Question, []quiz.Marque, error) {
	if err := domain.CheckCount(field, len(edits), domain.MaxBatch, "questions in a batch"); err != nil {
		return nil, nil, err
	}
	questions := make([]quiz.Question, len(edits))
	var marques []quiz.Marque
	indexOf, named := make(map[string]int, len(edits)), map[string]bool{"": true}
	for i, e := range edits {
		err := e.Check()
		if first, repeated := indexOf[e.ID]; repeated {
			err = domain.Invalid("id", "%s[%d] has the id %q too; send each question once", field, first, e.ID)
		}
		if err != nil {
			return nil, nil, domain.Under(err, "%s[%d]", field, i)
		}
		q := quiz.Question{ID: e.ID, Difficulty: r.Quiz.StartingDifficulty(e.Estimate), Content: quiz.Content{
			Prompt: e.Prompt, Options: e.Options, CorrectOption: e.CorrectOption, Explanation: strings.TrimSpace(e.Explanation),
			Fact: cmp.Or(strings.TrimSpace(e.Fact), e.ID), Marque: quiz.MarqueID(e.MarqueName), Chapter: strings.TrimSpace(e.Chapter),
			Verified: e.Verified, Retired: e.Retired, Estimate: e.Estimate,
		}}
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
		domain.CheckID("id", e.ID),
		checkWording("prompt", e.Prompt),
		e.checkOptions(),
		domain.CheckText("explanation", e.Explanation, MaxPromptLength),
		domain.CheckText("fact", e.Fact, domain.MaxIDLength),
		checkMarqueName(e.MarqueName),
		domain.CheckText("chapter", e.Chapter, domain.MaxIDLength),
	)
}

func (e QuestionEdit) checkOptions() error {
	if len(e.Options) < MinOptions {
		return domain.Invalid("options", "a question has at least %d options, and this one has %d", MinOptions, len(e.Options))
	}
	if err := domain.CheckCount("options", len(e.Options), MaxOptions, "options"); err != nil {
		return err
	}
	for i, option := range e.Options {
		field := fmt.Sprintf("options[%d]", i)
		if err := checkWording(field, option); err != nil {
			return err
		}
		same := func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(option) }
		if slices.ContainsFunc(e.Options[:i], same) {
			return domain.Invalid(field, "the option %q is there twice, and a player could not tell the two apart", option)
		}
	}
	if e.CorrectOption < 0 || e.CorrectOption >= len(e.Options) {
		return domain.Invalid("correctOption", "the options are numbered from 0 to %d, so none is %d", len(e.Options)-1, e.CorrectOption)
	}
	return nil
}

func checkWording(field, text string) error {
	if strings.TrimSpace(text) == "" {
		return domain.Invalid(field, "the text cannot be blank")
	}
	return domain.CheckText(field, text, MaxPromptLength)
}

func checkMarqueName(name string) error {
	if err := domain.CheckText("marque", name, domain.MaxIDLength); err != nil || strings.TrimSpace(name) == "" {
		return err
	}
	id := quiz.MarqueID(name)
	if id == "" {
		return domain.Invalid("marque", "a marque's name needs a letter or a digit, and %q has none", name)
	}
	return domain.CheckText("marque", id, domain.MaxIDLength)
}

// FactPool selects the facts that could count for a player, in one marque or in all.
type FactPool struct {
	Player domain.PlayerID
	Marque string
}
