package importer

import (
	"cmp"
	"context"
	"io"
	"reflect"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/client"
)

// Questions imports a CSV file with a row for each question, or Open Trivia
// DB's JSON. A file with faults gives a [*RefusedError].
func Questions(ctx context.Context, api *client.Client, file io.Reader, o Options) (Summary, error) {
	j := newJob(api, "question", o)
	err := j.importQuestions(ctx, file)
	return j.summary, err
}

func (j *job) importQuestions(ctx context.Context, file io.Reader) error {
	text, err := readText(file)
	if err != nil {
		return err
	}
	questions, err := j.readQuestions(text)
	if err != nil {
		return err
	}
	if questions, err = sift(j, questions, nil); err != nil {
		return err
	}
	stored, err := client.Questions(ctx, j.api, mapped(questions, func(q *question) string { return q.Id }))
	if err != nil {
		return err
	}

	var changed []*question
	unverified := 0
	for i, q := range questions {
		if stored[i] != nil && !isPlaceholder(stored[i]) {
			q.inherit(stored[i])
		}
		if !q.Verified {
			unverified++
		}
		if stored[i] != nil && q.sameAs(*stored[i]) {
			j.summary.Unchanged++
		} else {
			changed = append(changed, q)
		}
	}
	if unverified > 0 {
		j.warn("%s will not be asked in rated rounds until verified; to verify, import with --verified", count(unverified, "question"))
	}
	return send(ctx, j, changed, client.UpsertQuestions)
}

// inherit copies the fields that the file does not set from the stored question,
// so that a repeated import does not undo a moderator's work.
func (q *question) inherit(stored *client.QuestionInput) {
	q.Retired = stored.Retired
	if !q.states("verified") {
		q.Verified = stored.Verified
	}
	if !q.states("marque") {
		q.Marque = stored.Marque
	}
	if !q.states("fact") {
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
