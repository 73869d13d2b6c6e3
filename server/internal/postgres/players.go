package postgres

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// Players returns those of the players that exist, deleted ones included.
func (r Reader) Players(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	return playersByID(r.q.Players(ctx, int64s(ids)))
}

// PlayersByPseudonym returns the players whose pseudonyms fold to these keys, by key.
func (r Reader) PlayersByPseudonym(ctx context.Context, folded []string) (map[string]domain.Player, error) {
	rows, err := r.q.PlayersByPseudonym(ctx, folded)
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodePlayer, func(p domain.Player) string { return domain.FoldName(p.Pseudonym) })
}

// PlayersByExternalHash returns the players who were registered under these
// hashes of the studio's ids, deleted ones included, by hash.
func (r Reader) PlayersByExternalHash(ctx context.Context, hashes []string) (map[string]domain.Player, error) {
	rows, err := r.q.PlayersByExternalHash(ctx, column(hashes, func(hash string) []byte { return []byte(hash) }))
	if err != nil {
		return nil, err
	}
	players := make(map[string]domain.Player, len(rows))
	for _, row := range rows {
		if players[string(row.ExternalHash)], err = decodePlayer(row); err != nil {
			return nil, err
		}
	}
	return players, nil
}

// LockPlayers locks and returns those of the players that exist, deleted ones included.
func (tx *Tx) LockPlayers(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	return playersByID(tx.q.LockPlayers(ctx, int64s(ids)))
}

// Newcomer is a player who is about to be stored.
type Newcomer struct {
	*domain.Player
	// ExternalHash is empty unless the studio registered the player.
	ExternalHash string
}

// CreatePlayers stores newcomers, as guests unless guestSeenAt is nil.
func (tx *Tx) CreatePlayers(ctx context.Context, newcomers []Newcomer, guestSeenAt *time.Time) {
	tx.check(tx.q.CreatePlayers(ctx, queries.CreatePlayersParams{
		GuestSeenAt:    guestSeenAt,
		Ids:            column(newcomers, func(n Newcomer) int64 { return int64(n.ID) }),
		ExternalIds:    column(newcomers, func(n Newcomer) string { return n.ExternalID }),
		ExternalHashes: column(newcomers, func(n Newcomer) []byte { return []byte(n.ExternalHash) }),
		Pseudonyms:     column(newcomers, func(n Newcomer) string { return n.Pseudonym }),
		PseudonymKeys:  column(newcomers, func(n Newcomer) string { return domain.FoldName(n.Pseudonym) }),
		Countries:      column(newcomers, func(n Newcomer) string { return n.Country }),
		Clubs:          column(newcomers, func(n Newcomer) string { return n.Club }),
	}))
}

// ReleaseExternalHashes frees the studio's ids of deleted players for new accounts.
func (tx *Tx) ReleaseExternalHashes(ctx context.Context, deleted []domain.PlayerID) {
	if len(deleted) > 0 {
		tx.check(tx.q.ReleaseExternalHashes(ctx, int64s(deleted)))
	}
}

// SaveAccount stores a locked player's profile, and whether they are a guest or hidden.
func (tx *Tx) SaveAccount(ctx context.Context, p domain.Player) {
	tx.check(tx.q.UpdateAccount(ctx, queries.UpdateAccountParams{
		ID: int64(p.ID), Pseudonym: p.Pseudonym, PseudonymKey: domain.FoldName(p.Pseudonym),
		Country: p.Country, Club: p.Club, Hidden: p.Hidden, Guest: p.Guest,
	}))
	tx.touch(ctx, true, p.ID)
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
		ExcludedUntil: orZero(row.ExcludedUntil), Sequence: row.Sequence,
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
