package projection

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/board"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/players"
)

// loader implements [leaderboard.Loader].
type loader struct{ read *queries.Queries }

func (r loader) PlayersByID(ctx context.Context, ids []domain.PlayerID) ([]board.PlayerResults, error) {
	rows, err := r.read.PlayerResults(ctx, pg.Int64s(ids))
	if err != nil {
		return nil, pg.Translate(err)
	}
	return r.playerResults(ctx, rows)
}

func (r loader) PlayersAfter(ctx context.Context, after domain.PlayerID, limit int) ([]board.PlayerResults, error) {
	rows, err := r.read.PlayerResultsAfter(ctx, queries.PlayerResultsAfterParams{After: int64(after), MaxRows: int32(limit)})
	if err != nil {
		return nil, pg.Translate(err)
	}
	return r.playerResults(ctx, slice.Map(rows, func(row queries.PlayerResultsAfterRow) queries.PlayerResultsRow { return queries.PlayerResultsRow(row) }))
}

// playerResults decodes players, and loads their points in tournaments.
func (r loader) playerResults(ctx context.Context, rows []queries.PlayerResultsRow) ([]board.PlayerResults, error) {
	totals, err := r.read.TournamentTotals(ctx, slice.Map(rows, func(row queries.PlayerResultsRow) int64 { return row.ID }))
	if err != nil {
		return nil, pg.Translate(err)
	}
	running := map[int64][]board.Standing{}
	for _, t := range totals {
		on := board.OfTournament(contest.TournamentID(t.Tournament), contest.Scoring(t.Scoring))
		running[t.Player] = append(running[t.Player], board.Standing{Board: on, Score: float64(t.Total)})
	}
	found := make([]board.PlayerResults, len(rows))
	for i, row := range rows {
		found[i].Tournaments = running[row.ID]
		found[i].Player, err = players.Decode(queries.Player{
			ID: row.ID, GuestSeenAt: row.GuestSeenAt, Hidden: row.Hidden, Excluded: row.Excluded, Deleted: row.Deleted,
			Pseudonym: row.Pseudonym, Country: row.Country, Club: row.Club, Quiz: row.Quiz,
			LastRaceAt: row.LastRaceAt, Rating: row.Rating, Deviation: row.Deviation, Volatility: row.Volatility,
			Races: row.Races, Grade: row.Grade, PromotedTo: row.PromotedTo,
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// CreaturesByID implements [leaderboard.Loader], and returns the creatures in the order of their ids.
func (r loader) CreaturesByID(ctx context.Context, ids []string) ([]board.CreatureResults, error) {
	return r.creatureResults(ctx, queries.CreatureResultsParams{Ids: ids, WithTimes: true})
}

// CreaturesOnTracks implements [leaderboard.Loader].
func (r loader) CreaturesOnTracks(ctx context.Context, asked []paddock.OnTrack) ([]board.CreatureResults, error) {
	ids := slice.Map(asked, func(on paddock.OnTrack) string { return on.Creature })
	found, err := r.creatureResults(ctx, queries.CreatureResultsParams{Ids: ids})
	if len(found) == 0 {
		return nil, err
	}
	times, err := r.read.BestTimes(ctx, queries.BestTimesParams{Creatures: ids, Tracks: slice.Map(asked, func(on paddock.OnTrack) string { return on.Track })})
	byID := slice.By(found, func(c board.CreatureResults) string { return c.ID })
	for _, best := range times {
		if c, known := byID[best.Creature]; known {
			c.TimesMs[best.Track] = best.TimeMs
		}
	}
	return found, pg.Translate(err)
}

func (r loader) creatureResults(ctx context.Context, asked queries.CreatureResultsParams) ([]board.CreatureResults, error) {
	if len(asked.Ids) == 0 {
		return nil, nil
	}
	rows, err := r.read.CreatureResults(ctx, asked)
	return slice.Map(rows, decodeCreatureResults), pg.Translate(err)
}

// CreaturesAfter implements [leaderboard.Loader]. No creature is ever deleted, so the second read finds all of the first.
func (r loader) CreaturesAfter(ctx context.Context, after string, limit int) ([]board.CreatureResults, error) {
	ids, err := r.read.CreatureIDsAfter(ctx, queries.CreatureIDsAfterParams{After: after, MaxRows: int32(limit)})
	if len(ids) == 0 {
		return nil, pg.Translate(err)
	}
	return r.CreaturesByID(ctx, ids)
}

func decodeCreatureResults(row queries.CreatureResultsRow) board.CreatureResults {
	times := make(map[string]int32, len(row.Tracks))
	for i, track := range row.Tracks {
		times[track] = row.TimesMs[i]
	}
	return board.CreatureResults{
		ID: row.ID, Name: row.Name, Class: racing.Class(row.Class), TimesMs: times,
		Wins: paddock.SeasonWins{Season: int(row.WinSeason), Count: int(row.SeasonWins)},
	}
}
