package league

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/accounts"
)

// A withdrawal takes something out of view or out of use: a hide, a deletion, an exclusion or a
// revocation. A restore or a failover can lose the latest, so triggers queue them and Redis lists them.
//
// They are listed in turns. A turn's number is committed before Redis hears of it, so one above
// the database's own holds withdrawals that it has lost, and it repeats those. Redis never has
// the last word: it shows nobody, grants nothing, and only closes an account that was erased.

const withdrawalsPerTurn = 1000

// withdrawalKinds are those that the trigger queue_withdrawal names.
var withdrawalKinds = []string{"hidden", "closed", "excluded", "token", "link", "key", "key's tokens", "webhook"}

// KeepWithdrawals repeats those that the database has lost, and lists its new ones in Redis.
func (l *League) KeepWithdrawals(ctx context.Context, redis Redis) error {
	return l.db.Drain(ctx, 1, func(ctx context.Context, tx *pg.Tx) (int, error) {
		stored, err := tx.LockLeague(ctx)
		if err != nil {
			return 0, err
		}
		lost, turn, err := redis.Listed(ctx, cmp.Or(stored.UnreadID, stored.ID), withdrawalKinds, stored.WithdrawalTurn)
		if err != nil {
			return 0, err
		}
		if len(lost) > 0 {
			l.log.WarnContext(ctx, "the database has gone back in time, so the hides, deletions, exclusions and revocations since then are repeated")
			tx.Check(repeatWithdrawals(ctx, tx, lost))
		}
		if err := l.listCounted(ctx, tx, redis, stored.ID, turn); err != nil {
			return 0, err
		}
		counted, err := tx.CountWithdrawals(ctx, withdrawalsPerTurn)
		if len(counted) > 0 {
			turn++
		}
		if turn != stored.WithdrawalTurn || stored.UnreadID != "" {
			tx.Check(tx.SetWithdrawalTurn(ctx, turn))
		}
		return len(counted), err
	})
}

// listCounted moves the withdrawals of a committed turn from the queue to Redis.
func (l *League) listCounted(ctx context.Context, tx *pg.Tx, redis Redis, id string, turn int64) error {
	taken, err := tx.TakeCountedWithdrawals(ctx)
	if len(taken) == 0 {
		return err
	}
	changes := map[string]map[string]bool{}
	for _, kind := range withdrawalKinds {
		changes[kind] = map[string]bool{}
	}
	for _, w := range taken {
		changes[w.Kind][w.Subject] = w.Stands
	}
	err = redis.List(ctx, id, turn, changes)
	for _, w := range taken {
		if err == nil && w.Kind != "token" && w.Kind != "link" { // The log outlasts a loss of both stores, and hashes would not help its reader.
			l.log.InfoContext(ctx, "a withdrawal is listed", "kind", w.Kind, "subject", w.Subject, "stands", w.Stands)
		}
	}
	return err
}

// repeatWithdrawals takes the subjects of each kind. Hides come first, so that reopening an account does not show one who hid.
func repeatWithdrawals(ctx context.Context, tx *pg.Tx, lost map[string][]string) error {
	hidden, hideErr := tx.RepeatHides(ctx, pg.Int64s(playersAmong(lost["hidden"])))
	excluded, excludeErr := tx.RepeatExclusions(ctx, lost["excluded"])
	tx.Touch(ctx, true, pg.PlayerIDs(append(hidden, excluded...))...)
	tx.Check(tx.RepeatRevocations(ctx, queries.RepeatRevocationsParams{
		Tokens: lost["token"], Links: lost["link"], Keys: lost["key"], KeysWithTokens: lost["key's tokens"], Webhooks: lost["webhook"], Now: tx.Now(),
	}))
	return cmp.Or(hideErr, excludeErr, accounts.Close(ctx, tx, playersAmong(lost["closed"])))
}

func playersAmong(subjects []string) (ids []domain.PlayerID) {
	for _, subject := range subjects {
		if id, ok := domain.ParsePlayerID(subject); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
