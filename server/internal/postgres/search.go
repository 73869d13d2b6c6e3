package postgres

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
	"github.com/pitboard/pitboard/server/internal/search"
)

// maxUnindexed is how many of the players who wait to be indexed a search looks at.
const maxUnindexed = 1000

// A PlayerLookup says which players to read for a search.
type PlayerLookup struct {
	Text  search.Text
	Among domain.Visibility
	After domain.Match
	Limit int32
	// These each name one more player to read, or nobody.
	ID                         domain.PlayerID
	PseudonymKey, ExternalHash string
}

// PlayersToMatch returns the next best matches that are indexed, and the players
// who are not indexed yet, whether or not those match. They are in no order.
func (r Reader) PlayersToMatch(ctx context.Context, l PlayerLookup) (map[domain.PlayerID]domain.Player, error) {
	spans := l.Text.Spans(l.After)
	all := []int16{int16(domain.PublicPlayers), int16(domain.PrivatePlayers), int16(domain.ExcludedPlayers)}
	return playersByID(r.q.PlayersToMatch(ctx, queries.PlayersToMatchParams{
		Starts: column(spans, spanStart), Ends: column(spans, spanEnd), Length: int16(len(l.Text)),
		AfterPlayers: column(spans, func(s search.Span) int64 {
			id, _ := domain.ParsePlayerID(s.After.Of) // Zero comes before every player.
			return int64(id)
		}),
		Visibilities: slices.DeleteFunc(all, func(v int16) bool { return v&int16(l.Among) == 0 }),
		MaxRows:      l.Limit, MaxUnindexed: maxUnindexed,
		ID: int64(l.ID), PseudonymKey: l.PseudonymKey, ExternalHash: []byte(l.ExternalHash),
	}))
}

// ClubsToMatch is as [Reader.PlayersToMatch], for the clubs of public players.
func (r Reader) ClubsToMatch(ctx context.Context, text search.Text, after domain.Match, limit int32) ([]string, error) {
	spans := text.Spans(after)
	return r.q.ClubsToMatch(ctx, queries.ClubsToMatchParams{
		Starts: column(spans, spanStart), Ends: column(spans, spanEnd), Length: int16(len(text)),
		AfterClubs: column(spans, func(s search.Span) string { return s.After.Of }),
		MaxRows:    limit, MaxUnindexed: maxUnindexed,
	})
}

func spanStart(s search.Span) string { return s.After.Key }
func spanEnd(s search.Span) string   { return s.End }

// IndexPlayers puts up to limit of the players who wait for it into the index, and returns how many it found.
func (tx *Tx) IndexPlayers(ctx context.Context, limit int32) (int, error) {
	ids, err := tx.q.TakeUnindexedPlayers(ctx, limit)
	players, err := tx.takenPlayers(ctx, ids, err)
	if len(players) == 0 {
		return 0, err
	}
	var parts queries.AddNamePartsParams
	joiners := map[string]int32{}
	for _, p := range players {
		if p.Deleted {
			continue
		}
		for _, part := range search.Parts(p.Pseudonym) {
			parts.Players, parts.Visibilities = append(parts.Players, int64(p.ID)), append(parts.Visibilities, int16(p.Visibility()))
			parts.Keys, parts.Shortests = append(parts.Keys, part.Key), append(parts.Shortests, int16(part.Shortest))
		}
		if p.Public() && p.Club != "" {
			joiners[p.Club]++
		}
	}
	tx.check(tx.q.AddNameParts(ctx, parts))
	// Clubs come last, since a member who hides must wait for a club that is locked.
	tx.joinClubs(ctx, joiners)
	return len(players), nil
}

func (tx *Tx) joinClubs(ctx context.Context, joiners map[string]int32) {
	var clubs queries.JoinClubsParams
	for name, count := range joiners {
		clubs.Names, clubs.Joiners = append(clubs.Names, name), append(clubs.Joiners, count)
		for _, part := range search.Parts(name) {
			clubs.Clubs, clubs.Keys, clubs.Shortests = append(clubs.Clubs, name), append(clubs.Keys, part.Key), append(clubs.Shortests, int16(part.Shortest))
		}
	}
	tx.check(tx.q.JoinClubs(ctx, clubs))
}
