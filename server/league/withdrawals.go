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
// revocation. A restore or a failover can lose the latest, so triggers keep them and Redis lists them too.
//
// They are numbered in turns, and whichever store is behind catches up with the other. A turn is
// committed before Redis hears of it, so Redis is ahead only of a database that has gone back in time.
// It never has the last word: it shows nobody, grants nothing, and only closes an account that was erased.

const (
	withdrawalsPerTurn = 1000
	// heirs stands in for an id. Its lists are named after former ids, and each holds the id that took over.
	heirs = "heirs"
)

// withdrawalKinds are those that the trigger keep_withdrawal names.
var withdrawalKinds = []string{"hidden", "closed", "excluded", "token", "link", "key", "key's tokens", "webhook"}

// KeepWithdrawals repeats those that the database has lost, and lists those that Redis lacks.
func (l *League) KeepWithdrawals(ctx context.Context, redis Redis) error {
	return l.db.Drain(ctx, 1, func(ctx context.Context, tx *pg.Tx) (int, error) {
		stored, err := tx.LockLeague(ctx)
		if err != nil {
			return 0, err
		}
		if stored.UnreadID != "" {
			return 1, l.inherit(ctx, tx, redis, stored)
		}
		lost, listed, err := redis.Listed(ctx, stored.ID, withdrawalKinds, stored.WithdrawalTurn)
		switch {
		case err != nil:
			return 0, err
		case listed > stored.WithdrawalTurn:
			return 1, l.repeatWithdrawals(ctx, tx, lost, listed)
		case listed < stored.WithdrawalTurn:
			return 1, listWithdrawals(ctx, tx, redis, stored, listed)
		}
		numbered, err := tx.NumberWithdrawals(ctx, queries.NumberWithdrawalsParams{Turn: listed + 1, MaxRows: withdrawalsPerTurn})
		if len(numbered) > 0 {
			tx.Check(tx.SetWithdrawalTurn(ctx, listed+1))
		}
		for _, w := range numbered {
			if w.Kind != "token" && w.Kind != "link" { // The log outlasts a loss of both stores, and hashes would not help its reader.
				l.log.InfoContext(ctx, "a withdrawal", "kind", w.Kind, "subject", w.Subject, "stands", w.Stands)
			}
		}
		return len(numbered), err
	})
}

// listWithdrawals gives Redis some of the turns after the last that it has.
func listWithdrawals(ctx context.Context, tx *pg.Tx, redis Redis, stored queries.League, listed int64) error {
	rows, err := tx.WithdrawalsAfter(ctx, queries.WithdrawalsAfterParams{Turn: listed, MaxRows: withdrawalsPerTurn})
	if err != nil {
		return err
	}
	if listed = stored.WithdrawalTurn; len(rows) >= withdrawalsPerTurn {
		listed = rows[len(rows)-1].Turn
	}
	turns := map[string]map[string]int64{}
	for _, w := range rows {
		if turns[w.Kind] == nil {
			turns[w.Kind] = map[string]int64{}
		}
		if !w.Stands {
			w.Turn = 0
		}
		turns[w.Kind][w.Subject] = w.Turn
	}
	return redis.List(ctx, stored.ID, listed, turns)
}

// inherit repeats what is listed under the id that a moved database had, and under each that has taken over
// from it in an earlier restore. Unless the last of those is still served, this one takes over from it.
func (l *League) inherit(ctx context.Context, tx *pg.Tx, redis Redis, stored queries.League) error {
	for id, turn := stored.UnreadID, stored.WithdrawalTurn; ; {
		lost, listed, listErr := redis.Listed(ctx, id, withdrawalKinds, stored.WithdrawalTurn)
		heir, _, heirErr := redis.Listed(ctx, heirs, []string{id}, 0)
		turn = max(turn, listed)
		if err := cmp.Or(listErr, heirErr, l.repeatWithdrawals(ctx, tx, lost, turn)); err != nil {
			return err
		}
		if len(heir[id]) > 0 {
			id = heir[id][0]
			continue
		}
		if served, err := redis.Served(ctx, id); served || err != nil || id == stored.ID {
			return err
		}
		return redis.List(ctx, heirs, 1, map[string]map[string]int64{id: {stored.ID: 1}})
	}
}

// TrimWithdrawals deletes those that Redis no longer keeps.
func (l *League) TrimWithdrawals(ctx context.Context, redis Redis) error {
	_, listed, err := redis.Listed(ctx, l.id, nil, 0)
	if err != nil {
		return err
	}
	return l.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error { return tx.TrimWithdrawals(ctx, listed) })
}

// repeatWithdrawals takes the subjects of each kind, up to a turn. Hides come first, so that reopening an account does not show one who hid.
func (l *League) repeatWithdrawals(ctx context.Context, tx *pg.Tx, lost map[string][]string, turn int64) error {
	if tx.Check(tx.SetWithdrawalTurn(ctx, turn)); len(lost) == 0 {
		return nil
	}
	l.log.WarnContext(ctx, "the database has gone back in time, so the hides, deletions, exclusions and revocations since then are repeated")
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
