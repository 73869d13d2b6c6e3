// Package audit keeps the log of what is done with keys and their tokens, and of changes to who can sign in.
package audit

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
)

// Service reads the audit log.
type Service struct{ db *pg.Store }

// New returns the service of a database.
func New(db *pg.Store) *Service { return &Service{db} }

// Log adds acts to the log in the transaction that does them, which must have locked their
// players. It leaves out those that changed nothing, and all unless there is a warrant.
func Log(ctx context.Context, tx *pg.Tx, acts ...staff.Act) {
	w, byStaff := staff.WarrantOf(ctx)
	encode := func(facts staff.Facts) []byte {
		if facts == nil {
			return nil
		}
		return tx.JSON(facts)
	}
	for _, act := range acts {
		if byStaff && !act.Idle() {
			tx.Check(tx.LogAct(ctx, queries.LogActParams{
				At: tx.Now(), KeyID: w.Key.ID, Actor: w.Key.Name, Action: w.Action, Reason: w.Reason, SubjectKind: string(act.Kind),
				Subject: act.Subject, Players: slices.DeleteFunc(pg.Int64s(act.Players), func(id int64) bool { return id <= 0 }),
				Before: encode(act.Before), After: encode(act.After),
			}))
		}
	}
}

// LogAct logs an act that changes nothing in the database, and so has no transaction to join.
func (s *Service) LogAct(ctx context.Context, act staff.Act) error {
	if _, logged := staff.WarrantOf(ctx); !logged {
		return nil
	}
	return s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		Log(ctx, tx, act)
		return nil
	})
}

// Entries returns the entries that pass a filter and are numbered below after, newest first.
func (s *Service) Entries(ctx context.Context, f staff.AuditFilter, after int64, limit int32) ([]staff.AuditEntry, error) {
	entries, err := s.entries(ctx, f, cmp.Or(after, math.MaxInt64), limit)
	i := slices.IndexFunc(entries, staff.AuditEntry.Imports)
	if !f.Grouped || i < 0 {
		return entries, err
	}
	last := &entries[i]
	run, err := s.db.AuditRun(ctx, queries.AuditRunParams{
		Last: last.Number, KeyID: last.KeyID, Action: last.Action, Reason: last.Reason, Earliest: last.At.Add(-staff.ImportSpan), Since: f.Since,
	})
	if err != nil {
		return nil, err
	}
	last.Number, last.Count = run.First, int(run.Entries)
	rest, err := s.Entries(ctx, f, run.First, limit-int32(i+1))
	return append(entries[:i+1], rest...), err
}

func (s *Service) entries(ctx context.Context, f staff.AuditFilter, below int64, limit int32) ([]staff.AuditEntry, error) {
	rows, err := s.db.AuditLog(ctx, queries.AuditLogParams{
		Player: int64(f.Player), KeyID: f.KeyID, Action: f.Action,
		Since: pg.OrZero(f.Since), Until: *cmp.Or(f.Until, &pg.EndOfTime), Below: below, MaxRows: limit,
	})
	return slice.Map(rows, decodeAuditEntry), err
}

func decodeAuditEntry(row queries.AuditLogRow) staff.AuditEntry {
	entry := staff.AuditEntry{
		Number: row.Number, Count: 1, At: row.At, KeyID: row.KeyID, Actor: row.Actor, Action: row.Action, Subject: row.Subject,
		Reason: row.Reason, Before: string(row.Before), After: string(row.After), Redacted: row.Redacted, Kind: staff.SubjectKind(row.SubjectKind),
	}
	if entry.Kind == staff.OnPlayer {
		entry.Player, _ = domain.ParsePlayerID(row.Subject) // A deletion may have taken the id out.
	}
	return entry
}
