package league

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"slices"
	"time"

	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/webhooks"
	"github.com/pitboard/pitboard/server/wait"
)

// A copy of a database holds its original's id, which names the keys in Redis.
// So a database keeps its id only while it is plainly the one that has been using
// it. Any other takes a new one, which costs a rebuild and harms nobody else.

const (
	// attendancePatience is how long nodes that use the keys get to show that they
	// run on this database. They may be reconnecting to it, or shutting down.
	attendancePatience = 5 * time.Second
	attendanceInterval = 100 * time.Millisecond
	// formerKeysGrace is how long a former id's keys are left alone. By then the
	// nodes of a replaced database have stopped, and those of a live one are back.
	formerKeysGrace = 10 * time.Minute
)

var errUndecided = errors.New("nodes that use the league's keys have not been seen on this database")

// Redis is the store of the boards, as far as it concerns whole leagues.
type Redis interface {
	// Served reports whether any node uses the keys of a league's id.
	Served(ctx context.Context, id string) (bool, error)
	// Free deletes those keys, and reports false if a node has used them since a time.
	Free(ctx context.Context, id string, idleSince time.Time) (bool, error)
	// List brings a league's named lists up to a turn. Each member comes with a turn of its own, and 0 removes it.
	List(ctx context.Context, id string, turn int64, lists map[string]map[string]int64) error
	// Listed returns the members that some of those lists have gained after a turn, and the turn that the lists are at.
	Listed(ctx context.Context, id string, names []string, turn int64) (map[string][]string, int64, error)
}

// ID returns the random id that starts the league's keys in Redis.
func (l *League) ID() string { return l.id }

// claimKeys makes sure that no other database uses [League.ID] or signs with the stored key, and returns what then stands.
func (l *League) claimKeys(ctx context.Context, redis Redis) (stored queries.League, _ error) {
	for deadline := time.Now().Add(attendancePatience); ; {
		var changed bool
		err := l.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) (err error) {
			if stored, err = tx.LockLeague(ctx); err != nil {
				return err
			}
			keep, err := l.mayKeep(ctx, tx, redis, stored, time.Now().Before(deadline))
			if err != nil {
				return err
			}
			// At an unchanged address, a new id means that another database may have written to these keys.
			if !keep && stored.Address != l.db.Address() && stored.Address != "" {
				stored.UnreadID = cmp.Or(stored.UnreadID, stored.ID)
			}
			if changed = !keep; changed {
				stored.ID, stored.FormerIds, stored.IDChangedAt = newID(), append(stored.FormerIds, stored.ID), new(tx.Now())
			}
			if changed && stored.Address != l.db.Address() {
				webhooks.PauseAll(ctx, tx)
			}
			if changed && stored.Address != "" { // Storage version 1 kept none, so its upgrade is no move.
				stored.MovedSeed = randomBytes(ed25519.SeedSize)
				tx.Check(tx.SetMovedSeed(ctx, stored.MovedSeed))
			}
			stored.Address = l.db.Address()
			saveDeployment(ctx, tx, stored)
			// This comes before the commit, so that the next node to get the lock sees this one.
			return l.db.Attend(ctx, stored.ID)
		})
		if changed && err == nil {
			l.log.WarnContext(ctx, `the database was restored, moved, upgraded or copied, so its boards are built under new keys, any webhooks may be paused, `+
				`and the Race Record may have a new key; if it is a copy, run "pitboard fork"`, "league", stored.ID)
		}
		if !errors.Is(err, errUndecided) {
			return stored, err
		}
		if !wait.Pause(ctx, attendanceInterval) {
			return stored, ctx.Err()
		}
	}
}

// recordKey returns the key that signs Race Records: that of the settings, or else the database's.
func recordKey(stated ed25519.PrivateKey, stored queries.League) ed25519.PrivateKey {
	switch {
	case stated != nil:
		return stated
	case stored.MovedSeed != nil:
		return ed25519.NewKeyFromSeed(stored.MovedSeed)
	}
	return ed25519.NewKeyFromSeed(stored.RecordSeed)
}

// mayKeep reports whether the keys of the stored id are this database's own.
func (l *League) mayKeep(ctx context.Context, tx *pg.Tx, redis Redis, stored queries.League, patient bool) (bool, error) {
	// Nodes on one database share one id.
	if attending, err := tx.Attendance(ctx); err != nil || slices.Contains(attending, stored.ID) {
		return true, err
	}
	served, err := redis.Served(ctx, stored.ID)
	switch {
	case served && patient:
		return false, errUndecided
	case err != nil:
		l.log.WarnContext(ctx, "Redis cannot say whether another database uses this league's keys, so its address alone decides", "error", err)
	}
	return !served && stored.Address == l.db.Address(), nil
}

// FreeFormerKeys deletes the keys that the league has left behind, which hold
// players' names. Any that are in use belong to this database's original, and stay.
func (l *League) FreeFormerKeys(ctx context.Context, redis Redis) error {
	seen, err := l.db.League(ctx)
	if err != nil || len(seen.FormerIds) == 0 || seen.UnreadID != "" || l.db.Now().Sub(*seen.IDChangedAt) < formerKeysGrace {
		return err
	}
	for _, id := range seen.FormerIds {
		served, err := redis.Served(ctx, id)
		if err != nil {
			return err
		}
		if served {
			continue
		}
		// A later turn decides on keys that were in use a moment ago.
		if freed, err := redis.Free(ctx, id, l.db.Now().Add(-formerKeysGrace)); !freed {
			return err
		}
	}
	return l.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		stored, err := tx.LockLeague(ctx)
		stored.FormerIds = slices.DeleteFunc(stored.FormerIds, func(id string) bool { return slices.Contains(seen.FormerIds, id) })
		saveDeployment(ctx, tx, stored)
		return err
	})
}

// Fork makes a copy of a database a league of its own, with a new id and a new
// key for the Race Record. The original's public keys stay listed. Its tokens
// and stored keys end, since a later revocation there would not reach the copy.
// Its webhooks go, since their endpoints are the original's.
func Fork(ctx context.Context, db *pg.Store) error {
	return db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		stored, found, err := pg.Optional(tx.LockLeague(ctx))
		if !found {
			return cmp.Or(err, errors.New("the database holds no league; restore the copy into it first"))
		}
		if attending, err := tx.Attendance(ctx); err != nil || len(attending) > 0 {
			return cmp.Or(err, errors.New("nodes are running on this database; make sure that it is the copy, and stop them first"))
		}
		forked := queries.League{ID: newID(), Address: db.Address(), IDChangedAt: new(tx.Now())}
		if stored.Address == forked.Address { // The copy has been served, under an id of its own.
			forked.FormerIds = []string{stored.ID}
		}
		saveDeployment(ctx, tx, forked)
		tx.Check(tx.EndCredentials(ctx, tx.Now()))
		tx.Check(tx.DeleteWebhooks(ctx))
		return tx.ReplaceRecordSeed(ctx, randomBytes(ed25519.SeedSize))
	})
}

// saveDeployment stores which keys in Redis belong to the database, and where that was last found.
func saveDeployment(ctx context.Context, tx *pg.Tx, d queries.League) {
	tx.Check(tx.SaveDeployment(ctx, queries.SaveDeploymentParams{
		ID: d.ID, Address: d.Address, FormerIds: d.FormerIds, IDChangedAt: d.IDChangedAt, UnreadID: d.UnreadID, HeirTo: d.HeirTo,
	}))
}

func newID() string { return hex.EncodeToString(randomBytes(4)) }
