package league

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// ReportQuestion stores a player's report of a question that they have answered.
func (l *League) ReportQuestion(ctx context.Context, player domain.PlayerID, request domain.ReportRequest) (report domain.QuestionReport, _ error) {
	if err := request.Check(); err != nil {
		return report, err
	}
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		locked, err := tx.LockPlay(ctx, []domain.OwnRound{{Player: player, ID: request.Round}})
		round, now := locked.Rounds[request.Round], l.now()
		if round == nil {
			return cmp.Or(err, domain.NoSuchRound("round", request.Round))
		}
		l.rules.Quiz.Expire(&round.Round, now) // Its player is shown an idle round as closed, with the open question among its answers.
		if report, err = request.Report(round, now); err != nil {
			return err
		}
		earlier, err := tx.OwnReports(ctx, player, report.Question, now.Add(-domain.ReportWindow))
		if err != nil {
			return err
		}
		var isNew bool
		if report, isNew, err = report.After(earlier); isNew {
			tx.CreateReport(ctx, report)
		}
		return err
	})
	return report, err
}

// DismissReports dismisses the reports of a question that wait, and returns the question.
func (l *League) DismissReports(ctx context.Context, id string) (quiz.Question, error) {
	if err := domain.CheckID("question", id); err != nil {
		return quiz.Question{}, err
	}
	questions, err := l.Questions(ctx, []string{id})
	q, found := questions[id]
	if !found {
		return q, cmp.Or(err, domain.NoSuchQuestion("question", id))
	}
	return q, l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		waiting, err := tx.DismissReports(ctx, id)
		l.audit(ctx, tx, domain.Act{Subject: id, Before: domain.Facts{"reportCount": waiting}, After: domain.Facts{"reportCount": int64(0)}})
		return err
	})
}
