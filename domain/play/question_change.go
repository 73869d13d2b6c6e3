package play

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/staff"
)

// QuestionChange edits some fields of a question, and leaves alone those that are nil.
// A blank Explanation, Fact, MarqueName or Chapter clears it.
type QuestionChange struct {
	ID                        string
	Prompt, Explanation       *string
	Options                   []string
	CorrectOption             *int
	Estimate                  *quiz.Estimate
	Fact, MarqueName, Chapter *string
	Verified, Retired         *bool
	EarlierAnswers            quiz.EarlierAnswers
}

// ChangeQuestions applies a batch of changes to the stored questions, and returns what [Questions] does.
func ChangeQuestions(r *domain.Rules, changes []QuestionChange, stored map[string]quiz.Question) ([]quiz.Question, []quiz.Marque, error) {
	edits := make([]QuestionEdit, len(changes))
	for i, c := range changes {
		q, found := stored[c.ID]
		err := NoSuchQuestion("id", c.ID)
		if found {
			edits[i], err = c.apply(q)
		}
		if err != nil {
			return nil, nil, domain.Under(err, "edits[%d]", i)
		}
	}
	questions, marques, err := checkEdits(r, "edits", edits)
	for i, q := range questions {
		questions[i] = Replace(r, stored[q.ID], q.Content)
	}
	return questions, marques, err
}

// Replace returns what is to be stored of a question that an editor has given other content.
func Replace(r *domain.Rules, stored quiz.Question, sent quiz.Content) quiz.Question {
	return revise(r, stored, sent, *cmp.Or(stored.Imported, &stored.Content))
}

// Import returns what is to be stored of a question that is imported over a stored one. A field
// that is sent as it was last time keeps any edit since, so that importing a bank again undoes no repair.
func Import(r *domain.Rules, stored quiz.Question, sent quiz.Content) quiz.Question {
	return revise(r, stored, Merge(stored, sent), sent)
}

// Merge returns the content that [Import] stores.
func Merge(stored quiz.Question, sent quiz.Content) quiz.Content {
	last, is, merged := *cmp.Or(stored.Imported, &stored.Content), stored.Content, sent
	merged.Prompt = latest(sent.Prompt, last.Prompt, is.Prompt)
	merged.Explanation = latest(sent.Explanation, last.Explanation, is.Explanation)
	merged.Fact = latest(sent.Fact, last.Fact, is.Fact)
	merged.Marque = latest(sent.Marque, last.Marque, is.Marque)
	merged.Chapter = latest(sent.Chapter, last.Chapter, is.Chapter)
	merged.Estimate = latest(sent.Estimate, last.Estimate, is.Estimate)
	merged.Verified = latest(sent.Verified, last.Verified, is.Verified)
	merged.Retired = latest(sent.Retired, last.Retired, is.Retired)

	options := sent.Options
	if slices.Equal(slices.Sorted(slices.Values(options)), slices.Sorted(slices.Values(last.Options))) && !slices.Equal(last.Options, is.Options) {
		options = is.Options
	}
	if key := slices.Index(options, latest(sent.RightAnswer(), last.RightAnswer(), is.RightAnswer())); key >= 0 {
		merged.Options, merged.CorrectOption = options, key
	}
	return merged
}

// latest returns a field as it is sent if that is news, and otherwise as it is stored.
func latest[T comparable](sent, last, stored T) T {
	if sent == last {
		return stored
	}
	return sent
}

// revise returns a stored question with other content, and the difficulty that it takes if it has learned none.
func revise(r *domain.Rules, was quiz.Question, content, imported quiz.Content) quiz.Question {
	q := quiz.Question{ID: was.ID, Content: content, KeyVersion: was.KeyVersion, Difficulty: r.Quiz.StartingDifficulty(content.Estimate)}
	if !reflect.DeepEqual(content, imported) {
		q.Imported = &imported
	}
	return q
}

// VoidsAnswers reports whether an edit of a question that players have been shown voids their answers. It refuses one that leaves that open.
func VoidsAnswers(was, is quiz.Question, said quiz.EarlierAnswers) (bool, error) {
	earlier := is.EarlierAnswers(was.Content, said)
	if earlier == "" {
		return false, domain.Invalid("earlierAnswers", "players have been asked this question, and its right answer would change from %q to %q; "+
			"say whether their answers stand, as after a respelling, or are void, since the key was wrong; set earlierAnswers to KEEP or VOID",
			was.RightAnswer(), is.RightAnswer())
	}
	return earlier == quiz.VoidAnswers, nil
}

func (c QuestionChange) apply(q quiz.Question) (QuestionEdit, error) {
	e := QuestionEdit{
		ID: q.ID, Prompt: *cmp.Or(c.Prompt, &q.Prompt), Options: q.Options, Estimate: *cmp.Or(c.Estimate, &q.Estimate),
		Fact: *cmp.Or(c.Fact, &q.Fact), MarqueName: *cmp.Or(c.MarqueName, &q.Marque), Chapter: *cmp.Or(c.Chapter, &q.Chapter),
		Verified: *cmp.Or(c.Verified, &q.Verified), Retired: *cmp.Or(c.Retired, &q.Retired), Explanation: *cmp.Or(c.Explanation, &q.Explanation),
	}
	if c.Options != nil {
		e.Options = c.Options
	}
	rightAnswer := q.RightAnswer()
	if c.CorrectOption != nil {
		e.CorrectOption = *c.CorrectOption
	} else if e.CorrectOption = slices.Index(e.Options, rightAnswer); e.CorrectOption < 0 {
		return e, domain.Invalid("correctOption", "the right answer, %q, is not among the new options; say which of them is right", rightAnswer)
	}

	reworded := e.Prompt != q.Prompt || !slices.Equal(e.Options, q.Options) || e.CorrectOption != q.CorrectOption
	if q.VoidedBy != 0 && !e.Retired && !reworded {
		return e, domain.Errorf(domain.CodeConflict, "retired", "a voided question stays retired; change its prompt, its options or its key too, or revert the correction")
	}
	return e, nil
}

// NoSuchQuestion returns the error for an id that names no question.
func NoSuchQuestion(field, id string) error {
	return domain.Errorf(domain.CodeNotFound, field, "no question has the id %.*q; add it with upsertQuestions first", domain.MaxIDLength, id)
}

// ActOnQuestion returns the act that turned one version of a question into another, with
// only the fields that differ. For a new question, was is the zero value.
func ActOnQuestion(was, is quiz.Question) staff.Act {
	act := staff.Act{Kind: staff.OnQuestion, Subject: is.ID, After: questionFacts(is)}
	if was.ID == "" {
		return act
	}
	act.Before = questionFacts(was)
	for name, value := range act.Before {
		if reflect.DeepEqual(value, act.After[name]) {
			delete(act.Before, name)
			delete(act.After, name)
		}
	}
	return act
}

func questionFacts(q quiz.Question) staff.Facts {
	return staff.Facts{
		"prompt": q.Prompt, "options": q.Options, "correctOption": q.CorrectOption, "explanation": q.Explanation, "estimate": q.Estimate,
		"fact": q.Fact, "marque": q.Marque, "chapter": q.Chapter, "verified": q.Verified, "retired": q.Retired,
	}
}
