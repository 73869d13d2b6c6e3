package league

import (
	"context"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/search"
)

// playersPerIndexing bounds one transaction of the job, for which a change of those players' profiles must wait.
const playersPerIndexing = 250

// SearchPlayers returns a page of the players who match, the best first.
func (l *League) SearchPlayers(ctx context.Context, page domain.Page[domain.PlayerSearch, domain.Match]) ([]domain.FoundPlayer, error) {
	// Three players may match exactly, and so come before their place in the index.
	const exactMatches = 3
	asked := page.Of
	lookup := postgres.PlayerLookup{
		Text: search.For(asked.Text), Among: asked.Among, After: page.After, Limit: page.Limit + exactMatches,
		PseudonymKey: domain.FoldName(asked.Text),
	}
	var externalID string
	if asked.ByID {
		externalID = asked.Text
		lookup.ExternalHash = l.externalHash(externalID)
		lookup.ID, _ = domain.ParsePlayerID(strings.TrimSpace(asked.Text))
	}
	players, err := l.PlayersToMatch(ctx, lookup)

	var found []domain.FoundPlayer
	for _, p := range players {
		key, matches := lookup.Text.Key(p.Pseudonym)
		if p.ID == lookup.ID || externalID != "" && p.ExternalID == externalID || matches && domain.FoldName(p.Pseudonym) == lookup.PseudonymKey {
			key, matches = search.Exact, true
		}
		if matches && p.Visibility()&asked.Among != 0 {
			found = append(found, domain.FoundPlayer{Player: &p, Match: domain.Match{Key: key, Of: p.ID.String()}})
		}
	}
	return bestOf(found, func(f domain.FoundPlayer) domain.Match { return f.Match }, page.After, page.Limit), err
}

// SearchClubs returns a page of the clubs of public players that match a text,
// the best first. A club comes once for each way in which its members spell it.
func (l *League) SearchClubs(ctx context.Context, page domain.Page[string, domain.Match]) ([]domain.Match, error) {
	text := search.For(page.Of)
	clubs, err := l.ClubsToMatch(ctx, text, page.After, page.Limit)

	var found []domain.Match
	for _, club := range clubs {
		if key, matches := text.Key(club); matches {
			found = append(found, domain.Match{Key: key, Of: club})
		}
	}
	return bestOf(found, func(m domain.Match) domain.Match { return m }, page.After, page.Limit), err
}

// bestOf returns the first limit items that come after a match.
func bestOf[T any](items []T, match func(T) domain.Match, after domain.Match, limit int32) []T {
	items = slices.DeleteFunc(items, func(item T) bool { return match(item).Compare(after) <= 0 })
	slices.SortFunc(items, func(a, b T) int { return match(a).Compare(match(b)) })
	return items[:min(len(items), int(limit))]
}

// IndexPlayers puts the players who are new, or whose profile has changed, into the index for searches.
func (l *League) IndexPlayers(ctx context.Context) error {
	return l.drain(ctx, playersPerIndexing, func(ctx context.Context, tx *postgres.Tx) (int, error) {
		return tx.IndexPlayers(ctx, playersPerIndexing)
	})
}

// drain runs step in one transaction after another, until it finds less than a full batch to do.
func (l *League) drain(ctx context.Context, batch int, step func(context.Context, *postgres.Tx) (int, error)) (err error) {
	for done := batch; err == nil && done == batch; {
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
			done, err = step(ctx, tx)
			return err
		})
	}
	return err
}
