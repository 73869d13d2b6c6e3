package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// OwnReports returns a player's report of a question, and all that they have made since a time.
func (r Reader) OwnReports(ctx context.Context, player domain.PlayerID, question string, since time.Time) ([]domain.QuestionReport, error) {
	rows, err := r.q.OwnQuestionReports(ctx, queries.OwnQuestionReportsParams{Player: int64(player), Question: question, Since: since})
	return column(rows, decodeReport), err
}

// ReportCounts returns how many reports wait, for those of the questions that have any.
func (r Reader) ReportCounts(ctx context.Context, questions []string) (map[string]int32, error) {
	rows, err := r.q.QuestionReportCounts(ctx, questions)
	counts := make(map[string]int32, len(rows))
	for _, row := range rows {
		counts[row.Question] = int32(row.Reports)
	}
	return counts, err
}

// WaitingReports returns pages of questions' waiting reports, oldest first.
func (r Reader) WaitingReports(ctx context.Context, pages []domain.Page[string, int64]) ([][]domain.QuestionReport, error) {
	rows, err := r.q.QuestionReportPages(ctx, queries.QuestionReportPagesParams{Questions: lists(pages), Afters: afters(pages), Limits: limits(pages)})
	if err != nil {
		return nil, err
	}
	return paged(len(pages), rows, func(row queries.QuestionReportPagesRow) (int32, domain.QuestionReport, error) {
		return row.Page, decodeReport(row.QuestionReport), nil
	})
}

// CreateReport stores a locked player's report.
func (tx *Tx) CreateReport(ctx context.Context, r domain.QuestionReport) {
	tx.check(tx.q.CreateQuestionReport(ctx, queries.CreateQuestionReportParams{
		Player: int64(r.Player), Question: r.Question, Round: r.Round, Note: r.Note, ReportedAt: r.At,
	}))
}

// DismissReports dismisses a question's waiting reports, and returns how many there were.
func (tx *Tx) DismissReports(ctx context.Context, question string) (int64, error) {
	return tx.q.DismissQuestionReports(ctx, question)
}

func decodeReport(row queries.QuestionReport) domain.QuestionReport {
	return domain.QuestionReport{
		Number: row.Number, Player: domain.PlayerID(row.Player), Round: row.Round, Question: row.Question, Note: row.Note, At: row.ReportedAt,
	}
}
