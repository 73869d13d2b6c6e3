package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Players returns those of the players that exist, deleted ones included.
func (s *Store) Players(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	return playersByID(s.read.Players(ctx, int64s(ids)))
}

// PlayersByPseudonym returns the players whose pseudonyms fold to these keys, by key.
func (s *Store) PlayersByPseudonym(ctx context.Context, folded []string) (map[string]domain.Player, error) {
	rows, err := s.read.PlayersByPseudonym(ctx, folded)
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodePlayer, func(p domain.Player) string { return domain.FoldName(p.Pseudonym) })
}

// PlayersByExternalID returns the players with these ids of the studio's, by that id.
func (s *Store) PlayersByExternalID(ctx context.Context, externalIDs []string) (map[string]domain.Player, error) {
	rows, err := s.read.PlayersByExternalHash(ctx, column(externalIDs, s.externalHash))
	if err != nil {
		return nil, err
	}
	players, err := keyed(rows, decodePlayer, func(p domain.Player) string { return p.ExternalID })
	delete(players, "") // Deleted players have none.
	return players, err
}

// UpdateProfile edits a player's pseudonym, country or club.
func (s *Store) UpdateProfile(ctx context.Context, id domain.PlayerID, change domain.ProfileChange) (domain.Player, error) {
	return s.editAccount(ctx, id, func(ctx context.Context, tx *txn, p domain.Player) (domain.Player, error) {
		p, err := tx.changeProfile(ctx, p, change)
		return p, domain.Under(err, "input")
	})
}

// SetHidden sets a player's own switch for leaving the public eye.
func (s *Store) SetHidden(ctx context.Context, id domain.PlayerID, hidden bool) (domain.Player, error) {
	return s.editAccount(ctx, id, func(_ context.Context, _ *txn, p domain.Player) (domain.Player, error) {
		p.Hidden = hidden
		return p, nil
	})
}

// SetExcluded bars a player, or lifts the bar.
func (s *Store) SetExcluded(ctx context.Context, id domain.PlayerID, excluded bool) (domain.Player, error) {
	return s.editAccount(ctx, id, func(_ context.Context, _ *txn, p domain.Player) (domain.Player, error) {
		p.Excluded = excluded
		return p, nil
	})
}

func (s *Store) editAccount(ctx context.Context, id domain.PlayerID, edit func(context.Context, *txn, domain.Player) (domain.Player, error)) (domain.Player, error) {
	var edited domain.Player
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		p, err := tx.lockPlayer(ctx, "player", id)
		if err != nil {
			return err
		}
		if edited, err = edit(ctx, tx, p); err != nil {
			return err
		}
		return tx.saveAccount(ctx, edited)
	})
	return edited, err
}

// changeProfile applies a change to p, and refuses a pseudonym that another has.
func (tx *txn) changeProfile(ctx context.Context, p domain.Player, change domain.ProfileChange) (domain.Player, error) {
	p, err := change.Apply(p)
	if err != nil || change.Pseudonym == nil {
		return p, err
	}
	holders, err := tx.PlayersByPseudonym(ctx, []string{domain.FoldName(p.Pseudonym)})
	if len(holders) > 0 && holders[0].ID != int64(p.ID) {
		return p, domain.PseudonymTaken(p.Pseudonym)
	}
	return p, err
}

// saveAccount stores a locked player's profile and switches.
func (tx *txn) saveAccount(ctx context.Context, p domain.Player) error {
	return errors.Join(
		tx.UpdateAccount(ctx, queries.UpdateAccountParams{
			ID: int64(p.ID), Pseudonym: p.Pseudonym, PseudonymKey: domain.FoldName(p.Pseudonym),
			Country: p.Country, Club: p.Club, Hidden: p.Hidden, Excluded: p.Excluded, Guest: p.Guest,
		}),
		tx.touch(ctx, true, p.ID),
	)
}

// lockPlayers locks and returns those of the players that exist, deleted ones included.
func (tx *txn) lockPlayers(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	return playersByID(tx.LockPlayers(ctx, int64s(ids)))
}

// lockPlayer locks a player who exists and is not deleted, or blames the field.
func (tx *txn) lockPlayer(ctx context.Context, field string, id domain.PlayerID) (domain.Player, error) {
	players, err := tx.lockPlayers(ctx, []domain.PlayerID{id})
	p, found := players[id]
	if err == nil && (!found || p.Deleted) {
		err = domain.NoSuchPlayer(field, id.String())
	}
	return p, err
}

func playersByID(rows []queries.Player, err error) (map[domain.PlayerID]domain.Player, error) {
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodePlayer, func(p domain.Player) domain.PlayerID { return p.ID })
}

func decodePlayer(row queries.Player) (domain.Player, error) {
	form, err := racing.UnpackForm(row.Form)
	p := domain.Player{
		ID: domain.PlayerID(row.ID), ExternalID: row.ExternalID,
		Pseudonym: row.Pseudonym, Country: row.Country, Club: row.Club,
		Guest: row.GuestSeenAt != nil, Hidden: row.Hidden, Excluded: row.Excluded, Deleted: row.Deleted,
		Sequence: row.Sequence,
		License: racing.License{
			Rating: row.Rating, Deviation: row.Deviation, Volatility: row.Volatility, HighWater: row.HighWater,
			Races: int(row.Races), Grade: racing.Grade(row.Grade), TopGrade: racing.Grade(row.TopGrade),
			PromotedTo: racing.Division(row.PromotedTo), Form: form,
		},
	}
	if row.LastRaceAt != nil {
		p.License.LastRaceAt = *row.LastRaceAt
	}
	if err == nil && row.Quiz != nil {
		// Decoding into p would move every player to the heap.
		var progress quiz.Progress
		err = json.Unmarshal(row.Quiz, &progress)
		p.Quiz = progress
	}
	if err != nil {
		return p, fmt.Errorf("decode player %v: %w", p.ID, err)
	}
	return p, nil
}
