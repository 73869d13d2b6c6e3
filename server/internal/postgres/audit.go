package postgres

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// LogActs adds an entry to the audit log for each act.
func (tx *Tx) LogActs(ctx context.Context, w domain.Warrant, at time.Time, acts []domain.Act) {
	encode := func(facts domain.Facts) []byte {
		if facts == nil {
			return nil
		}
		return tx.toJSON(facts)
	}
	for _, act := range acts {
		tx.check(tx.q.LogAct(ctx, queries.LogActParams{
			At: at, KeyID: w.Key.ID, Actor: w.Key.Name, Action: w.Action, Reason: w.Reason,
			Subject: act.Subject, Players: slices.DeleteFunc(int64s(act.Players), func(id int64) bool { return id <= 0 }),
			Before: encode(act.Before), After: encode(act.After),
		}))
	}
}
