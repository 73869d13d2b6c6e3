package graph

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/graph/internal/model"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

// QuestionReports is the part of the [Record] that holds what players report of questions.
type QuestionReports interface {
	ReportCounts(ctx context.Context, questions []string) (map[string]int32, error)
	// WaitingReports returns reports oldest first. A cursor is a report's number.
	WaitingReports(ctx context.Context, pages []domain.Page[string, int64]) ([][]domain.QuestionReport, error)
	ReportQuestion(ctx context.Context, player domain.PlayerID, request domain.ReportRequest) (domain.QuestionReport, error)
	DismissReports(ctx context.Context, question string) (quiz.Question, error)
}

func (r mutationResolver) ReportQuestion(ctx context.Context, input model.ReportQuestionInput) (*model.ReportQuestionPayload, error) {
	report, err := r.league.ReportQuestion(ctx, admission.PrincipalOf(ctx).Player, domain.ReportRequest{
		Round: input.Round, Number: int(input.Number), Note: valueOr(input.Note, ""),
	})
	if err != nil {
		return nil, domain.Under(err, "input")
	}
	return &model.ReportQuestionPayload{Report: questionReportModel(report)}, nil
}

func (r mutationResolver) DismissReports(ctx context.Context, question string, _ *string) (*model.QuestionPayload, error) {
	q, err := r.league.DismissReports(ctx, question)
	if err != nil {
		return nil, err
	}
	return &model.QuestionPayload{Question: questionModel(q)}, nil
}

func (r questionResolver) ReportCount(ctx context.Context, q *model.Question) (int32, error) {
	count, err := r.load.reportCount.get(ctx, q.ID)
	return valueOr(count, 0), err
}

func (r questionResolver) Reports(ctx context.Context, q *model.Question, first *int32, after *string) (*model.QuestionReportConnection, error) {
	return list[string, int64, domain.QuestionReport, model.QuestionReport]{
		name: "reports", of: q.ID, load: r.load.reports.get, node: questionReportModel,
		position: func(report domain.QuestionReport) int64 { return report.Number },
	}.page(ctx, first, after)
}

func questionReportModel(report domain.QuestionReport) *model.QuestionReport {
	return &model.QuestionReport{PlayerID: report.Player.String(), Note: orNull(report.Note), ReportedAt: report.At}
}
