package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/generated"
	"github.com/pitboard/pitboard/graph/internal/model"
)

type questionResolver struct{ *resolver }

func (r *resolver) Question() generated.QuestionResolver { return questionResolver{r} }

func (r queryResolver) Question(ctx context.Context, id string) (*model.Question, error) {
	if err := domain.CheckText("id", id, domain.MaxIDLength); err != nil {
		return nil, err
	}
	q, err := r.load.question.get(ctx, id)
	if q == nil {
		return nil, err
	}
	return questionModel(*q), err
}

func (r queryResolver) Questions(
	ctx context.Context, search, marque *string, suspect, reported *bool, first *int32, after *string,
) (*model.QuestionConnection, error) {
	marqueID, err := marqueFilter(marque)
	if err != nil {
		return nil, err
	}
	filter := play.QuestionFilter{Search: valueOr(search, ""), Marque: marqueID, Suspect: suspect, Reported: reported}
	return list[struct{}, string, quiz.Question, model.Question]{
		name: "questions", node: questionModel, position: func(q quiz.Question) string { return q.ID },
		load: onlyList(func(ctx context.Context, after string, limit int32) ([]quiz.Question, error) {
			return r.league.Bank.Page(ctx, filter, after, limit)
		}),
	}.page(ctx, first, after)
}

func (r queryResolver) Chapters(ctx context.Context, first *int32, after *string) ([]string, error) {
	size, err := pageSize(new(valueOr(first, domain.MaxPage)))
	if err != nil {
		return nil, err
	}
	return r.league.Bank.Chapters(ctx, valueOr(after, ""), size)
}

func (r mutationResolver) UpsertQuestions(
	ctx context.Context, questions []*model.QuestionInput, keepEdits bool, _ *string,
) (*model.UpsertQuestionsPayload, error) {
	stored, err := r.league.Bank.Upsert(ctx, slice.Map(questions, func(in *model.QuestionInput) play.QuestionEdit {
		return play.QuestionEdit{
			ID: in.ID, Prompt: in.Prompt, Options: in.Options, CorrectOption: int(in.CorrectOption), Estimate: quiz.Estimate(in.Estimate),
			Fact: valueOr(in.Fact, ""), MarqueName: valueOr(in.Marque, ""), Chapter: valueOr(in.Chapter, ""),
			Verified: in.Verified, Retired: in.Retired, Explanation: valueOr(in.Explanation, ""),
			EarlierAnswers: quiz.EarlierAnswers(valueOr(in.EarlierAnswers, "")),
		}
	}), keepEdits)
	if err != nil {
		return nil, err
	}
	return &model.UpsertQuestionsPayload{Questions: slice.Map(stored, questionModel)}, nil
}

func (r mutationResolver) EditQuestions(ctx context.Context, edits []*model.EditQuestionInput, _ *string) (*model.UpsertQuestionsPayload, error) {
	changes, err := batchInput("edits", edits, func(in *model.EditQuestionInput) (play.QuestionChange, error) {
		return play.QuestionChange{
			ID: in.ID, Prompt: in.Prompt, Options: in.Options, CorrectOption: intOrNil(in.CorrectOption), Estimate: (*quiz.Estimate)(in.Estimate),
			Fact: sentText(in.Fact), MarqueName: sentText(in.Marque), Chapter: sentText(in.Chapter), Verified: in.Verified, Retired: in.Retired,
			Explanation: sentText(in.Explanation), EarlierAnswers: quiz.EarlierAnswers(valueOr(in.EarlierAnswers, "")),
		}, domain.CheckID("id", in.ID)
	})
	if err != nil {
		return nil, err
	}
	stored, err := r.league.Bank.Edit(ctx, changes)
	if err != nil {
		return nil, err
	}
	return &model.UpsertQuestionsPayload{Questions: slice.Map(stored, questionModel)}, nil
}

func (r questionResolver) Marque(ctx context.Context, q *model.Question) (*model.Marque, error) {
	return r.marqueByID(ctx, q.Stored.Marque)
}

func questionModel(q quiz.Question) *model.Question {
	return &model.Question{
		Stored: q, ID: q.ID, Prompt: q.Prompt, Options: q.Options, CorrectOption: int32(q.CorrectOption),
		Fact: q.Fact, Chapter: orNull(q.Chapter), Verified: q.Verified, Retired: q.Retired,
		Estimate: model.Difficulty(q.Estimate), Difficulty: q.Difficulty.Logits, Voided: q.VoidedBy != 0,
		Explanation: orNull(q.Explanation), Imported: importedModel(q.Imported),
	}
}

func importedModel(c *quiz.Content) *model.ImportedQuestion {
	if c == nil {
		return nil
	}
	return &model.ImportedQuestion{
		Prompt: c.Prompt, Options: c.Options, CorrectOption: int32(c.CorrectOption), Explanation: orNull(c.Explanation), Estimate: model.Difficulty(c.Estimate),
		Fact: c.Fact, Marque: orNull(c.Marque), Chapter: orNull(c.Chapter), Verified: c.Verified, Retired: c.Retired,
	}
}
