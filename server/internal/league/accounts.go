package league

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// PlayersByExternalID returns the players with these ids of the studio's, by that id.
func (l *League) PlayersByExternalID(ctx context.Context, externalIDs []string) (map[string]domain.Player, error) {
	found, err := l.PlayersByExternalHash(ctx, each(externalIDs, l.externalHash))
	players := make(map[string]domain.Player, len(found))
	for _, p := range found {
		if !p.Deleted {
			players[p.ExternalID] = p
		}
	}
	return players, err
}

// externalHash returns the key under which a studio's id is found. It is all
// that remains of that id after a deletion.
func (l *League) externalHash(externalID string) string {
	mac := hmac.New(sha256.New, l.charter.ExternalIDSecret)
	mac.Write([]byte(externalID))
	return string(mac.Sum(nil))
}

// SetHidden hides a player from everyone else, or shows them again.
func (l *League) SetHidden(ctx context.Context, id domain.PlayerID, hidden bool) (domain.Player, error) {
	return l.editAccount(ctx, id, func(_ context.Context, _ *postgres.Tx, p *domain.Player) error {
		p.Hidden = hidden
		return nil
	})
}

// ErasePlayer deletes an account for good. The bare id and the hash of the
// studio's id stay, so that no late result or repeated import brings it back.
func (l *League) ErasePlayer(ctx context.Context, id domain.PlayerID) error {
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		// An archive in progress could otherwise write a trophy after the player's are deleted.
		tx.HoldOffArchive(ctx)
		players, err := tx.LockPlayers(ctx, []domain.PlayerID{id})
		switch p, found := players[id]; {
		case !found:
			return cmp.Or(err, domain.NoSuchPlayer("player", id.String()))
		case !p.Deleted:
			if err := l.auditErasure(ctx, tx, p); err != nil {
				return err
			}
			tx.ErasePlayer(ctx, id)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// This is a transaction of its own, since PostgreSQL stamps each row with the
	// one that wrote it. If it fails, or a recount is running, [League.KeepHistory] does it later.
	_ = l.withHistory(ctx, func(ctx context.Context, tx *postgres.Tx) error { return tx.Forget(ctx, id, domain.NewStandIn()) })
	return nil
}

func (l *League) editAccount(ctx context.Context, id domain.PlayerID, edit func(context.Context, *postgres.Tx, *domain.Player) error) (p domain.Player, err error) {
	err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if p, err = lockAccount(ctx, tx, "player", id); err != nil {
			return err
		}
		if err := edit(ctx, tx, &p); err != nil {
			return err
		}
		tx.SaveAccount(ctx, p)
		return nil
	})
	return p, err
}

// lockAccount locks a player. If they do not exist or are deleted, its error names the field.
func lockAccount(ctx context.Context, tx *postgres.Tx, field string, id domain.PlayerID) (domain.Player, error) {
	players, err := tx.LockPlayers(ctx, []domain.PlayerID{id})
	p, found := players[id]
	if err == nil && (!found || p.Deleted) {
		err = domain.NoSuchPlayer(field, id.String())
	}
	return p, err
}
