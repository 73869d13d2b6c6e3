package league

import (
	"context"
	"errors"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

const (
	// keptTournaments is how many tournaments a node holds in memory.
	keptTournaments = 1000
	// endingsPerPass bounds one pass of [League.EndTournaments].
	endingsPerPass = 100
)

// CreateTournament stores a tournament. Sending the same one again changes nothing.
func (l *League) CreateTournament(ctx context.Context, sent domain.Tournament) (domain.Tournament, error) {
	t, err := sent.Checked()
	if err != nil {
		return t, err
	}
	return t, l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		switch stored, err := tx.StoredTournaments(ctx, []string{t.ID}); {
		case err != nil:
			return err
		case len(stored) > 0:
			return t.Repeats(stored[0])
		}
		tx.CreateTournament(ctx, t)
		l.audit(ctx, tx, domain.Act{Subject: t.ID, After: domain.Facts{
			"name": t.Name, "startsAt": t.StartsAt, "endsAt": t.EndsAt, "points": t.Points, "bestOf": t.BestOf,
		}})
		return nil
	})
}

// Tournaments returns those of the tournaments that exist.
func (l *League) Tournaments(ctx context.Context, ids []string) (map[string]domain.Tournament, error) {
	return l.tournamentsIn(ctx, l.Reader, ids)
}

// tournamentsIn reads only those that are not in memory. A tournament never
// changes, so its live board needs no SQL however often it is read.
func (l *League) tournamentsIn(ctx context.Context, from postgres.Reader, ids []string) (map[string]domain.Tournament, error) {
	found := map[string]domain.Tournament{}
	var missing []string
	for _, id := range ids {
		if t, kept := l.tournaments.Get(id); kept {
			found[id] = t
		} else if domain.CheckID("", id) == nil {
			missing = append(missing, id)
		}
	}
	if len(missing) == 0 {
		return found, nil
	}
	stored, err := from.StoredTournaments(ctx, missing)
	for _, t := range stored {
		found[t.ID] = t
		l.tournaments.Add(t.ID, t)
	}
	return found, err
}

// EndTournaments tells the feed of each tournament whose window has closed.
func (l *League) EndTournaments(ctx context.Context) error {
	ended, err := l.UntoldTournaments(ctx, l.now(), endingsPerPass)
	for _, id := range ended {
		err = errors.Join(err, l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			first, err := tx.MarkTournamentTold(ctx, id)
			if first {
				tx.AddToFeed(domain.FeedItem{Kind: domain.FeedTournamentEnded, Subject: id})
			}
			return err
		}))
	}
	return err
}

// A scoring gathers what races add to tournaments, and what corrections take back.
type scoring []tournamentResult

type tournamentResult struct {
	domain.Competitor
	place int
	// n is 1 for a result that counts, and -1 for one that is taken back.
	n int32
}

// add counts each player's result on a sheet n times, if its race is in a tournament.
func (s *scoring) add(tournament string, sheet *recount.Sheet, n int32) {
	if tournament == "" || sheet.Voided {
		return
	}
	for i, place := range sheet.Places() {
		if e := sheet.Entries[i]; e.Player > 0 && !e.Struck {
			*s = append(*s, tournamentResult{domain.Competitor{Player: e.Player, Tournament: tournament}, place, n})
		}
	}
}

// score stores a scoring, whose players must be locked.
func (l *League) score(ctx context.Context, tx *postgres.Tx, results scoring) error {
	if len(results) == 0 {
		return nil
	}
	tournaments, err := l.tournamentsIn(ctx, tx.Reader, each(results, func(r tournamentResult) string { return r.Tournament }))
	if err != nil {
		return err
	}
	cards, err := tx.Scorecards(ctx, each(results, func(r tournamentResult) domain.Competitor { return r.Competitor }))
	if err != nil {
		return err
	}
	for _, r := range results {
		cards[r.Competitor].Add(tournaments[r.Tournament].PointsFor(r.place), r.n)
	}
	tx.SaveScorecards(ctx, cards, tournaments)
	return nil
}
