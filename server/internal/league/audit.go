package league

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// audit logs acts in the transaction that does them, which must have locked their
// players. It leaves out those that changed nothing, and all unless a key is acting.
func (l *League) audit(ctx context.Context, tx *postgres.Tx, acts ...domain.Act) {
	if warrant, byStaff := domain.WarrantOf(ctx); byStaff {
		tx.LogActs(ctx, warrant, l.now(), slices.DeleteFunc(slices.Clone(acts), domain.Act.Idle))
	}
}
