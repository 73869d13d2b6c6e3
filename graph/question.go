package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/graph/internal/generated"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// Questions is the part of the [Record] that holds the quiz's bank.
type Questions interface {
	Questions(ctx context.Context, ids []string) (map[string]quiz.Question, error)
	UpsertQuestions(ctx context.Context, edits []domain.QuestionEdit) ([]quiz.Question, error)
	UnseenFacts(ctx context.Context, pools []domain.FactPool) ([]int32, error)
}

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

func (r mutationResolver) UpsertQuestions(ctx context.Context, questions []*model.QuestionInput, _ *string) (*model.UpsertQuestionsPayload, error) {
	stored, err := r.league.UpsertQuestions(ctx, each(questions, func(in *model.QuestionInput) domain.QuestionEdit {
		return domain.QuestionEdit{
			ID: in.ID, Prompt: in.Prompt, Options: in.Options, CorrectOption: int(in.CorrectOption), Estimate: quiz.Estimate(in.Estimate),
			Fact: valueOr(in.Fact, ""), MarqueName: valueOr(in.Marque, ""), Chapter: valueOr(in.Chapter, ""),
			Verified: in.Verified, Retired: in.Retired,
		}
	}))
	if err != nil {
		return nil, err
	}
	return &model.UpsertQuestionsPayload{Questions: each(stored, questionModel)}, nil
}

func (r questionResolver) Marque(ctx context.Context, q *model.Question) (*model.Marque, error) {
	return r.marqueByID(ctx, q.MarqueID)
}

func questionModel(q quiz.Question) *model.Question {
	return &model.Question{
		ID: q.ID, Prompt: q.Prompt, Options: q.Options, CorrectOption: int32(q.CorrectOption),
		Fact: q.Fact, MarqueID: q.Marque, Chapter: orNull(q.Chapter), Verified: q.Verified, Retired: q.Retired,
		Estimate: model.Difficulty(q.Estimate), Difficulty: q.Difficulty.Logits,
	}
}
