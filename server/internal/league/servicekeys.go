package league

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

const (
	// keyPrefix tells a stored key from a player's token, without asking the database.
	keyPrefix = "pbs_"
	// usePrecision is how far a key's stored last use may trail the real one.
	usePrecision = time.Minute
)

// AuthenticateKey finds the stored key with a secret, unless it is revoked or has
// expired. If it cannot tell, because the database does not answer, it fails.
func (l *League) AuthenticateKey(ctx context.Context, secret string) (_ domain.Key, found bool, _ error) {
	if !strings.HasPrefix(secret, keyPrefix) {
		return domain.Key{}, false, nil
	}
	key, found, err := l.keyring.find(ctx, string(tokenHash(secret)))
	now := l.now()
	if !found || !key.Works(now) {
		return domain.Key{}, false, err
	}
	if key.LastUsedAt == nil || now.Sub(*key.LastUsedAt) > usePrecision {
		l.keyUses.note(key.ID, now, domain.MaxKeys)
	}
	return key, true, nil
}

// StoreKeyUses stores when the keys that have called this node were last used.
func (l *League) StoreKeyUses(ctx context.Context) error {
	uses := l.keyUses.take()
	if len(uses) == 0 {
		return nil
	}
	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.LockServiceKeys()
		for id, at := range uses {
			tx.NoteServiceKeyUse(ctx, id, at)
		}
		return nil
	})
}

// CreateKey mints a key on the authority of another, and returns it with its secret.
func (l *League) CreateKey(ctx context.Context, by domain.Key, request domain.KeyRequest) (_ domain.Key, secret string, _ error) {
	key, err := by.Grant(request, l.now())
	if err != nil {
		return key, "", err
	}
	key.ID, secret = hex.EncodeToString(randomBytes(6)), keyPrefix+rand.Text()
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.LockServiceKeys()
		keys, err := tx.ServiceKeys(ctx)
		switch {
		case err != nil:
			return err
		// Other nodes take a moment to learn of a revocation, in which the key must not replace itself.
		case !by.FromSettings() && !slices.ContainsFunc(keys, func(k domain.Key) bool { return k.ID == by.ID && k.Works(l.now()) }):
			return errUnknownToken
		case len(keys) >= domain.MaxKeys:
			return domain.Errorf(domain.CodeLimitExceeded, "", "the limit is %d keys, expired ones included; revoke one first", domain.MaxKeys)
		}
		tx.CreateServiceKey(ctx, key, tokenHash(secret))
		l.audit(ctx, tx, domain.Act{Subject: key.ID, After: domain.Facts{"name": key.Name, "scopes": key.Scopes, "expiresAt": key.ExpiresAt}})
		return nil
	})
	return key, secret, err
}

// RevokeKey ends a key. This node refuses it at once, and the others within [keyringLifetime].
func (l *League) RevokeKey(ctx context.Context, id string) (key domain.Key, err error) {
	if err := domain.CheckID("key", id); err != nil {
		return key, err
	}
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		tx.LockServiceKeys()
		var found bool
		if key, found, err = tx.ServiceKey(ctx, id); !found {
			return cmp.Or(err, domain.NoSuchKey("key", id))
		}
		if key.RevokedAt == nil {
			key.RevokedAt = new(l.now())
			tx.RevokeServiceKeys(ctx, *key.RevokedAt, key)
			l.audit(ctx, tx, domain.Act{Subject: id, Before: domain.Facts{"name": key.Name, "revoked": false}, After: domain.Facts{"name": key.Name, "revoked": true}})
		}
		return nil
	})
	if err == nil {
		_, _ = l.keyring.readAfresh(ctx) // If this fails, the node learns when the others do.
	}
	return key, err
}
