package postgres

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// An Edition names one state of one bank. Every edit makes a new one.
type Edition [16]byte

// A Listing is what a draw needs to know about a question.
type Listing struct {
	// Number counts the questions from 0, and never changes.
	Number                    int
	ID, Fact, Marque, Chapter string
	Estimate                  quiz.Estimate
	Verified, Retired         bool
}

// Edition returns the bank's edition.
func (r Reader) Edition(ctx context.Context) (Edition, error) {
	edition, err := r.q.BankEdition(ctx)
	return edition.Bytes, err
}

// Listings returns the whole bank in no order, and its edition, which is zero if the bank is empty.
func (r Reader) Listings(ctx context.Context) (_ []Listing, edition Edition, _ error) {
	rows, err := r.q.Listings(ctx)
	if len(rows) > 0 {
		edition = rows[0].Edition.Bytes
	}
	return column(rows, func(row queries.ListingsRow) Listing {
		return Listing{
			Number: int(row.Number), ID: row.ID, Fact: row.Fact, Marque: row.Marque, Chapter: row.Chapter,
			Estimate: quiz.Estimate(row.Estimate), Verified: row.Verified, Retired: row.Retired,
		}
	}), edition, err
}

// Daily returns the questions of a day's daily round, or none if it has not been drawn.
func (r Reader) Daily(ctx context.Context, day time.Time) ([]string, error) {
	return r.q.Daily(ctx, day)
}

// DailyNumbers returns the numbers of the questions that the dailies asked, from one day up to another.
func (r Reader) DailyNumbers(ctx context.Context, from, before time.Time) ([]int32, error) {
	return r.q.DailyNumbers(ctx, queries.DailyNumbersParams{FromDay: from, BeforeDay: before})
}

// KeepDaily stores a day's questions unless another transaction has, and returns those that stand.
func (tx *Tx) KeepDaily(ctx context.Context, day time.Time, questions []string) ([]string, error) {
	tx.check(tx.q.KeepDaily(ctx, queries.KeepDailyParams{Day: day, Questions: questions}))
	return tx.Daily(ctx, day)
}
