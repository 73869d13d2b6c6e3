package league

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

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
	// heirs stands in for an id. Its lists are named after former ids, and each ends with the id that has taken over.
	heirs = "heirs"
)

// withdrawalKinds are those that the trigger keep_withdrawal names.
var withdrawalKinds = []string{"hidden", "closed", "excluded", "token", "link", "key", "key's tokens", "webhook"}

// openWithdrawals is for a node that starts. If its database has not moved, it can start without Redis.
func (l *League) openWithdrawals(ctx context.Context, redis Redis, stored queries.League) error {
	err := l.KeepWithdrawals(ctx, redis)
	if err == nil {
		err = claimLists(ctx, redis, stored.ID)
	}
	if err != nil && stored.UnreadID != "" {
		return fmt.Errorf("the database was restored or moved, and needs Redis to learn who has hidden since: %w", err)
	}
	return nil
}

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
			if err := listWithdrawals(ctx, tx, redis, stored, listed); err != nil {
				return 0, err
			}
			return 1, claimLists(ctx, redis, stored.ID, stored.HeirTo...)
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

// inherit repeats what is listed under the id that a moved database had, or else under the one that has taken
// over from that in an earlier restore. If that is still served, this database is a copy, and takes over from nobody.
func (l *League) inherit(ctx context.Context, tx *pg.Tx, redis Redis, stored queries.League) error {
	line, err := lineOfHeirs(ctx, redis, stored.UnreadID)
	if err != nil {
		return err
	}
	last := line[len(line)-1]
	lost, listed, listErr := redis.Listed(ctx, last, withdrawalKinds, stored.WithdrawalTurn)
	served, err := redis.Served(ctx, last)
	if err := cmp.Or(listErr, err); err != nil {
		return err
	}
	stored.UnreadID, stored.HeirTo = "", append(stored.HeirTo, line...)
	if served {
		stored.HeirTo = nil
	}
	saveDeployment(ctx, tx, stored)
	return l.repeatWithdrawals(ctx, tx, lost, max(listed, stored.WithdrawalTurn))
}

// lineOfHeirs returns an id, and then each that has taken over from the one before.
func lineOfHeirs(ctx context.Context, redis Redis, id string) (line []string, _ error) {
	for !slices.Contains(line, id) {
		line = append(line, id)
		claims, _, err := redis.Listed(ctx, heirs, []string{id}, 0)
		if err != nil {
			return nil, err
		}
		if claimed := claims[id]; len(claimed) > 0 {
			id = claimed[len(claimed)-1]
		}
	}
	return line, nil
}

// claimLists sends a restore to this database's lists: from its own id, which
// a copy may have claimed, and from those that it has taken over and nobody serves.
func claimLists(ctx context.Context, redis Redis, own string, heirTo ...string) error {
	claim := map[string]int64{own: time.Now().UnixMicro()}
	claims := map[string]map[string]int64{own: claim}
	for _, id := range heirTo {
		if served, err := redis.Served(ctx, id); !served && err == nil {
			claims[id] = claim
		}
	}
	return redis.List(ctx, heirs, 0, claims)
}

// TrimWithdrawals deletes those that Redis no longer keeps.
func (l *League) TrimWithdrawals(ctx context.Context) error {
	return l.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error { return tx.TrimWithdrawals(ctx) })
}

// repeatWithdrawals takes the subjects of each kind, up to a turn. Hides come first, so that reopening an account does not show one who hid.
func (l *League) repeatWithdrawals(ctx context.Context, tx *pg.Tx, lost map[string][]string, turn int64) error {
	tx.Check(tx.SetWithdrawalTurn(ctx, turn))
	if len(lost) == 0 {
		return nil
	}
	l.log.WarnContext(ctx, "the database has gone back in time, so the hides, deletions, exclusions and revocations since then are repeated")
	for kind, subjects := range lost { // A later backup may have players whom this one lacks.
		tx.Check(tx.AddWithdrawals(ctx, queries.AddWithdrawalsParams{Kind: kind, Subjects: subjects}))
	}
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
