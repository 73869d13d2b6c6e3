// Package accounts creates, changes, finds, exports and deletes accounts, and signs their players in.
package accounts

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"sync"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/standings"
	"github.com/pitboard/pitboard/server/league/visits"
)

// Service serves the accounts of one league.
type Service struct {
	db        *pg.Store
	rules     *domain.Rules
	names     domain.NameFilter
	standings *standings.Service
	// secret keys the hashes of the studio's ids and of identities.
	secret []byte

	visits        visits.Book[domain.PlayerID]
	storingVisits sync.Mutex
}

// New returns the service of a database.
func New(db *pg.Store, rules *domain.Rules, secret []byte, ended *standings.Service) *Service {
	return &Service{db: db, rules: rules, names: rules.Names.Filter(), standings: ended, secret: secret}
}

// ByExternalID returns the players with these ids of the studio's, by that id.
func (s *Service) ByExternalID(ctx context.Context, externalIDs []string) (map[string]domain.Player, error) {
	found, err := byExternalHash(ctx, s.db.Reader, slice.Map(externalIDs, s.externalHash))
	players := make(map[string]domain.Player, len(found))
	for _, p := range found {
		if !p.Deleted {
			players[p.ExternalID] = p
		}
	}
	return players, err
}

// byExternalHash returns the players who were registered under these
// hashes of the studio's ids, deleted ones included, by hash.
func byExternalHash(ctx context.Context, from pg.Reader, hashes []string) (map[string]domain.Player, error) {
	rows, err := from.PlayersByExternalHash(ctx, slice.Map(hashes, func(hash string) []byte { return []byte(hash) }))
	if err != nil {
		return nil, err
	}
	found := make(map[string]domain.Player, len(rows))
	for _, row := range rows {
		if found[string(row.ExternalHash)], err = players.Decode(row); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// externalHash returns the key under which a studio's id is found. It is all
// that remains of that id after a deletion.
func (s *Service) externalHash(externalID string) string {
	mac := hmac.New(sha256.New, s.secret)
	mac.Write([]byte(externalID))
	return string(mac.Sum(nil))
}

// SetHidden hides a player from everyone else, or shows them again.
func (s *Service) SetHidden(ctx context.Context, id domain.PlayerID, hidden bool) (domain.Player, error) {
	return s.editAccount(ctx, id, func(_ context.Context, _ *pg.Tx, p *domain.Player) error {
		p.Hidden = hidden
		return nil
	})
}

func (s *Service) editAccount(ctx context.Context, id domain.PlayerID, edit func(context.Context, *pg.Tx, *domain.Player) error) (p domain.Player, err error) {
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) (err error) {
		if p, err = players.LockAccount(ctx, tx, "player", id); err != nil {
			return err
		}
		if err := edit(ctx, tx, &p); err != nil {
			return err
		}
		save(ctx, tx, p)
		return nil
	})
	return p, err
}

// save stores a locked player's profile, and whether they are a guest or hidden.
func save(ctx context.Context, tx *pg.Tx, p domain.Player) {
	tx.Check(tx.UpdateAccount(ctx, queries.UpdateAccountParams{
		ID: int64(p.ID), Pseudonym: p.Pseudonym, PseudonymKey: domain.FoldName(p.Pseudonym),
		Country: p.Country, Club: p.Club, Hidden: p.Hidden, Guest: p.Guest,
	}))
	tx.Touch(ctx, true, p.ID)
}
