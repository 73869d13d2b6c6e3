package league

import (
	"cmp"
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// exclusionsPerSweep bounds those that one transaction lifts.
const exclusionsPerSweep = 500

// SetExcluded bars a player with no end, or lifts the bar.
func (l *League) SetExcluded(ctx context.Context, id domain.PlayerID, excluded bool) (domain.Player, error) {
	return l.SetExclusion(ctx, id, domain.Exclusion{Excluded: excluded})
}

// SetExclusion replaces a player's exclusion. It takes a deleted player only while theirs lasts.
func (l *League) SetExclusion(ctx context.Context, id domain.PlayerID, exclusion domain.Exclusion) (p domain.Player, err error) {
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		players, err := tx.LockPlayers(ctx, []domain.PlayerID{id})
		was, found := players[id]
		if !found || was.Deleted && !was.Excluded {
			return cmp.Or(err, domain.NoSuchPlayer("player", id.String()))
		}
		if p, err = exclusion.Apply(was, l.now()); err != nil {
			return err
		}
		tx.SaveExclusion(ctx, p)
		if warrant, byStaff := domain.WarrantOf(ctx); byStaff && p.Deleted {
			warrant.Reason = "" // It may name the player, and no later deletion would remove it.
			ctx = domain.WithWarrant(ctx, warrant)
		}
		l.audit(ctx, tx, domain.ActOn(id, exclusionFacts(was), exclusionFacts(p)))
		return nil
	})
	return p, err
}

func exclusionFacts(p domain.Player) domain.Facts {
	facts := domain.Facts{"excluded": p.Excluded}
	if !p.ExcludedUntil.IsZero() {
		facts["excludedUntil"] = p.ExcludedUntil.Format(time.RFC3339Nano)
	}
	return facts
}

// EndExclusions lifts the exclusions whose time is up.
func (l *League) EndExclusions(ctx context.Context) error {
	now := l.now()
	more, err := l.ExclusionHasRunOut(ctx, now)
	for more && err == nil {
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			lifted, err := tx.LiftRunOutExclusions(ctx, now, exclusionsPerSweep)
			more = lifted == exclusionsPerSweep
			return err
		})
	}
	return err
}
