package league

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/pitboard/pitboard/server/internal/postgres"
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

var (
	errUndecided = errors.New("nodes that use the league's keys have not been seen on this database")
	errCopy      = errors.New(`this database looks like a copy: nodes of its league use the same Redis, and none of them runs on it; ` +
		`if it is a copy, run "pitboard fork" to make it a league of its own, and if it replaces their database, stop them first`)
)

// Keys is Redis, as far as it concerns whole leagues.
type Keys interface {
	// Served reports whether any node uses the keys of a league's id.
	Served(ctx context.Context, id string) (bool, error)
	// Free deletes those keys.
	Free(ctx context.Context, id string) error
}

// ClaimKeys makes sure that no other database uses [League.ID], and reports
// whether it had to change it. Call it before the league is used.
func (l *League) ClaimKeys(ctx context.Context, keys Keys) (changed bool, err error) {
	for deadline := time.Now().Add(attendancePatience); ; {
		err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			identity, _, err := tx.LockIdentity(ctx)
			if err != nil {
				return err
			}
			keep, err := l.mayKeep(ctx, tx, keys, identity, time.Now().Before(deadline))
			if err != nil {
				return err
			}
			if changed = !keep; changed {
				identity = postgres.Identity{ID: newID(), FormerIDs: append(identity.FormerIDs, identity.ID), ChangedAt: new(l.now())}
			}
			identity.Address, l.charter.ID = l.store.Address(), identity.ID
			tx.SaveIdentity(ctx, identity)
			// This comes before the commit, so that the next node to get the lock sees this one.
			return l.store.Attend(ctx, identity.ID)
		})
		if !errors.Is(err, errUndecided) {
			return changed, err
		}
		select {
		case <-time.After(attendanceInterval):
		case <-ctx.Done():
			return false, ctx.Err()
		}
	}
}

// mayKeep reports whether the keys of the stored id are this database's own.
func (l *League) mayKeep(ctx context.Context, tx *postgres.Tx, keys Keys, stored postgres.Identity, patient bool) (bool, error) {
	// Nodes on one database share one id. Those of the first release do not state
	// theirs, and are known by the projector's lock.
	nodes, err := tx.Attendance(ctx)
	if err != nil || slices.Contains(nodes.Leagues, stored.ID) || len(nodes.Leagues) == 0 && nodes.Projecting {
		return true, err
	}

	served, err := keys.Served(ctx, stored.ID)
	// The first release stored no address. Its nodes could not follow a change of id,
	// so none is made while they may be running here without the projector's lock.
	unknown := stored.Address == ""
	switch {
	case unknown && err != nil:
		return false, fmt.Errorf("the first start after this upgrade must ask Redis whether the database is a copy: %w", err)
	case served && patient:
		return false, errUndecided
	case served && unknown:
		return false, errCopy
	case err != nil:
		l.log.WarnContext(ctx, "Redis cannot say whether another database uses this league's keys, so its address alone decides", "error", err)
	}
	return !served && stored.Address == l.store.Address(), nil
}

// FreeFormerKeys deletes the keys that the league has left behind, which hold
// players' names. Any that are in use belong to this database's original, and stay.
func (l *League) FreeFormerKeys(ctx context.Context, keys Keys) error {
	seen, err := l.Identity(ctx)
	if err != nil || len(seen.FormerIDs) == 0 || l.now().Sub(*seen.ChangedAt) < formerKeysGrace {
		return err
	}
	for _, id := range seen.FormerIDs {
		served, err := keys.Served(ctx, id)
		if err == nil && !served {
			err = keys.Free(ctx, id)
		}
		if err != nil {
			return err
		}
	}
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		identity, _, err := tx.LockIdentity(ctx)
		identity.FormerIDs = slices.DeleteFunc(identity.FormerIDs, func(id string) bool { return slices.Contains(seen.FormerIDs, id) })
		tx.SaveIdentity(ctx, identity)
		return err
	})
}

// Fork makes a copy of a database a league of its own, with a new id and a new
// key for the Race Record. The original's public keys stay listed.
func Fork(ctx context.Context, store *postgres.Store) error {
	return store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		stored, found, err := tx.LockIdentity(ctx)
		if !found {
			return cmp.Or(err, errors.New("the database holds no league; restore the copy into it first"))
		}
		if nodes, err := tx.Attendance(ctx); err != nil || len(nodes.Leagues) > 0 || nodes.Projecting {
			return cmp.Or(err, errors.New("nodes are running on this database; make sure that it is the copy, and stop them first"))
		}
		forked := postgres.Identity{ID: newID(), Address: store.Address(), ChangedAt: new(store.Now())}
		if stored.Address == forked.Address { // The copy has been served, under an id of its own.
			forked.FormerIDs = []string{stored.ID}
		}
		tx.SaveIdentity(ctx, forked)
		tx.ReplaceRecordSeed(ctx, randomBytes(ed25519.SeedSize))
		return nil
	})
}

func newID() string { return hex.EncodeToString(randomBytes(4)) }
