package keys

import (
	"cmp"
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
)

// Revoke ends a key. This node refuses it at once, and the others within [keyringLifetime]. Unless they
// are kept, the tokens, links and keys that came from it end too, even if it was revoked earlier.
// It also returns those of its descendants that were not revoked until now.
func (s *Service) Revoke(ctx context.Context, id string, keepTokens bool) (key staff.Key, also []staff.Key, err error) {
	if err := domain.CheckID("key", id); err != nil {
		return key, nil, err
	}
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		tx.Check(tx.LockServiceKeys(ctx))
		named, err := s.named(ctx, tx, id)
		if len(named) == 0 {
			return cmp.Or(err, staff.NoSuchKey("key", id))
		}
		also = nil
		for _, row := range named {
			if key = revoke(ctx, tx, row, keepTokens); keepTokens {
				continue
			}
			descendants, err := tx.DescendantKeys(ctx, row.ID)
			if err != nil {
				return err
			}
			for _, heir := range descendants {
				if ended := revoke(ctx, tx, heir, false); heir.RevokedAt == nil {
					also = append(also, ended)
				}
			}
		}
		return nil
	})
	if err == nil {
		_, _ = s.ring.fresh.Get(ctx) // If this fails, the node learns when the others do.
	}
	return key, also, err
}

// named returns the row of a stored key, or for [staff.FormerSettings] those of all the keys that it stands for.
func (s *Service) named(ctx context.Context, tx *pg.Tx, id string) ([]queries.ServiceKey, error) {
	if id == staff.FormerSettings {
		return tx.FormerSettingsKeys(ctx, slice.Map(slice.Values(s.settings), func(k staff.Key) string { return k.Seal }))
	}
	row, found, err := pg.Optional(tx.ServiceKey(ctx, id))
	if !found {
		return nil, err
	}
	return []queries.ServiceKey{row}, nil
}

func revoke(ctx context.Context, tx *pg.Tx, row queries.ServiceKey, keepTokens bool) staff.Key {
	key := decode(row)
	key.RevokedAt = cmp.Or(row.RevokedAt, new(tx.Now()))
	tokensRevoked := row.TokensRevoked || !keepTokens
	tx.Check(tx.RevokeServiceKey(ctx, queries.RevokeServiceKeyParams{ID: row.ID, RevokedAt: key.RevokedAt, TokensRevoked: tokensRevoked}))
	audit.Log(ctx, tx, staff.Act{
		Kind:    staff.OnKey,
		Subject: key.ID,
		Before:  staff.Facts{"name": key.Name, "revoked": row.RevokedAt != nil, "tokensRevoked": row.TokensRevoked},
		After:   staff.Facts{"name": key.Name, "revoked": true, "tokensRevoked": tokensRevoked},
	})
	return key
}
