package postgres

import (
	"cmp"
	"context"
	"math"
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

// AuditLog returns entries newest first: those that concern a player, or all if that is zero.
func (r Reader) AuditLog(ctx context.Context, page domain.Page[domain.PlayerID, int64]) ([]domain.AuditEntry, error) {
	below := cmp.Or(page.After, math.MaxInt64)
	if page.Of == 0 {
		rows, err := r.q.AuditLog(ctx, queries.AuditLogParams{Below: below, MaxRows: page.Limit})
		return column(rows, decodeAuditEntry), err
	}
	rows, err := r.q.AuditLogOf(ctx, queries.AuditLogOfParams{Player: int64(page.Of), Below: below, MaxRows: page.Limit})
	return column(rows, decodeAuditEntry), err
}

func decodeAuditEntry(row queries.AuditLog) domain.AuditEntry {
	entry := domain.AuditEntry{
		Number: row.Number, At: row.At, KeyID: row.KeyID, Actor: row.Actor, Action: row.Action, Subject: row.Subject,
		Reason: row.Reason, Before: string(row.Before), After: string(row.After), Redacted: row.Redacted,
	}
	if id, ok := domain.ParsePlayerID(row.Subject); ok && slices.Contains(row.Players, int64(id)) {
		entry.Player = id
	}
	return entry
}
