package importer

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/client"
)

// Questions imports CSV files with a row for each question, or JSON lists such as
// Open Trivia DB's. A file with faults gives a [*RefusedError].
func Questions(ctx context.Context, api *client.Client, files []File, o Options) (Summary, error) {
	j := newJob(api, "question", o)
	err := j.importQuestions(ctx, files)
	return j.summary, err
}

func (j *job) importQuestions(ctx context.Context, files []File) error {
	questions, err := j.readQuestions(files)
	if err != nil {
		return err
	}
	if err := j.checkSaid(questions); err != nil {
		return err
	}
	if err = j.compareStored(ctx, sound(questions)); err == nil {
		err = j.findTwins(ctx, sound(questions))
	}
	if questions, err = sift(j, questions, err); err != nil {
		return err
	}
	unverified := slices.DeleteFunc(slices.Clone(questions), func(q *question) bool { return q.Verified })
	if len(unverified) > 0 {
		j.warn("%s will not be asked until verified; to verify, import with --verified", count(len(unverified), "question"))
	}
	return send(ctx, j, changing(j, questions), client.UpsertQuestions)
}

// compareStored works out what each question does to the one that the server holds under its id.
func (j *job) compareStored(ctx context.Context, questions []*question) error {
	found, err := client.Questions(ctx, j.api, slice.Map(questions, func(q *question) string { return q.Id }))
	if err != nil {
		return err
	}
	// The file is compared with what was last imported. The server keeps an editor's change of any field that is sent the same.
	all := make([]*client.QuestionInput, len(found))
	for i, stored := range found {
		switch q := questions[i]; {
		case stored == nil:
		case stored.Imported != nil && q.isEditOf(stored.Imported):
			all[i] = stored.Imported
			j.remark(q.at, "an editor's changes to a question stay, unless the file has changed the same fields")
		default:
			all[i] = &stored.QuestionInput
		}
	}
	// One unrelated question shows that the ids are those of another bank, so the others' likeness is chance.
	otherBank := false
	for i, q := range questions {
		otherBank = otherBank || all[i] != nil && !isPlaceholder(all[i]) && !q.isEditOf(all[i])
	}
	for i, q := range questions {
		switch stored := all[i]; {
		case stored == nil || isPlaceholder(stored):
		case !otherBank || q.Prompt == stored.Prompt && slices.Equal(q.Options, stored.Options):
			q.inherit(stored)
			if q.effect = edits; q.sameAs(*stored) {
				q.effect = changesNothing
			}
		case j.Replace:
			q.effect = edits
		default:
			q.fault(q.at, "id %s is that of an unrelated question on the server, %s; give this one another id, or pass --replace", quote(q.Id), quote(stored.Prompt))
		}
		if found[i] != nil && found[i].Shown && !q.spoiled && q.effect != changesNothing {
			j.settleEarlierAnswers(q, found[i])
		}
	}
	return nil
}

// settleEarlierAnswers has an edit say what becomes of the answers to a stored question, if it is told or the server would ask.
func (j *job) settleEarlierAnswers(q *question, stored *client.StoredQuestion) {
	wording := func(in *client.QuestionInput) *quiz.Content {
		return &quiz.Content{Prompt: in.Prompt, Options: in.Options, CorrectOption: in.CorrectOption}
	}
	was := quiz.Question{Content: *wording(&stored.QuestionInput), Imported: wording(cmp.Or(stored.Imported, &stored.QuestionInput))}
	is := play.Merge(was, *wording(&q.QuestionInput))
	switch q.EarlierAnswers = j.saidOf(q.Id); {
	case q.EarlierAnswers != "":
	case isPlaceholder(&stored.QuestionInput): // Its answers were marked by the real key.
		q.EarlierAnswers = client.EarlierAnswersKeep
	case is.EarlierAnswers(was.Content, "") == "":
		if q.EarlierAnswers = j.saidOf("*"); q.EarlierAnswers == "" {
			q.fault(q.at, "players have been asked this question, and its right answer would change from %s to %s; "+
				"pass --keep-answers %[3]s if their answers stand, as after a respelling, or --void-answers %[3]s if the key was wrong",
				quote(was.RightAnswer()), quote(is.RightAnswer()), shellWord(q.Id))
		}
	}
}

// checkSaid refuses an id that both lists have, or no question: a mistyped one would leave its question to "*".
func (o Options) checkSaid(questions []*question) error {
	for _, id := range slices.Concat(o.KeepAnswers, o.VoidAnswers) {
		switch {
		case slices.Contains(o.KeepAnswers, id) && slices.Contains(o.VoidAnswers, id):
			return fmt.Errorf("--keep-answers and --void-answers both name %s; leave one out", quote(id))
		case id != "*" && !slices.ContainsFunc(questions, func(q *question) bool { return q.Id == id }):
			return fmt.Errorf("--%s-answers names %s, and no question in the import has that id", strings.ToLower(string(o.saidOf(id))), quote(id))
		}
	}
	return nil
}

func (o Options) saidOf(id string) client.EarlierAnswers {
	switch {
	case slices.Contains(o.KeepAnswers, id):
		return client.EarlierAnswersKeep
	case slices.Contains(o.VoidAnswers, id):
		return client.EarlierAnswersVoid
	}
	return ""
}

// isEditOf reports whether q is a stored question that is mended or reworded. It
// keeps half of the options, and either the prompt, or the right answer and a similar prompt.
func (q *question) isEditOf(stored *client.QuestionInput) bool {
	plain := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	was, is := slice.Map(stored.Options, plain), slice.Map(q.Options, plain)
	kept := slices.DeleteFunc(slices.Clone(is), func(option string) bool { return !slices.Contains(was, option) })
	if 2*len(kept) < min(len(was), len(is)) {
		return false
	}
	return plain(q.Prompt) == plain(stored.Prompt) || is[q.CorrectOption] == was[stored.CorrectOption] && resembles(plain(q.Prompt), plain(stored.Prompt))
}

// resembles reports whether the longer text holds half of the shorter one's runs of three characters.
func resembles(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	const run = 3
	runes, found := []rune(a), 0
	for i := 0; i+run <= len(runes); i++ {
		if strings.Contains(b, string(runes[i:i+run])) {
			found++
		}
	}
	return found > 0 && 2*found >= len(runes)-run+1
}

// inherit copies the fields that the file does not set from the stored question,
// so that a repeated import does not undo a moderator's work.
func (q *question) inherit(stored *client.QuestionInput) {
	q.Retired = stored.Retired
	if !q.states("verified") {
		q.Verified = stored.Verified
	}
	if !q.states("explanation") {
		q.Explanation = stored.Explanation
	}
	if !q.states("marque") {
		q.Marque = stored.Marque
	}
	if !q.states("fact") || q.derived && q.Fact == "" {
		q.Fact = stored.Fact
	}
	if !q.states("chapter") {
		q.Chapter = stored.Chapter
	}
}

func (q *question) sameAs(stored client.QuestionInput) bool {
	want := q.QuestionInput
	want.Fact = cmp.Or(want.Fact, want.Id)
	want.Marque, stored.Marque = quiz.MarqueID(want.Marque), quiz.MarqueID(stored.Marque)
	return reflect.DeepEqual(want, stored)
}

func (q *question) rows() int { return 1 }

func (q *question) input() client.QuestionInput { return q.QuestionInput }

func (q *question) understood() []string {
	state := "unverified"
	if q.Verified {
		state = "verified"
	}
	return []string{strings.Join([]string{
		labelled("id", q.Id), quote(q.Prompt), labelled("right", q.Options[q.CorrectOption]), "wrong " + upTo(len(q.Options), wrongOnes(q.Options, q.CorrectOption)),
		strings.ToLower(string(q.Estimate)), state, labelled("marque", q.Marque),
	}, "\t")}
}
