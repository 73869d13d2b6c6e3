package tournaments

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/contests"
)

// Scorecards serve only the live boards. The standings of a tournament that has ended are taken from
// its races, and once it is final they are dropped. So it costs nothing in Redis, or to a later race.

// Joinable returns some tournaments and series, with the editions that a race since a time may mean.
func Joinable(ctx context.Context, from pg.Reader, ids []contest.ID, earliest time.Time) (contest.Tournaments, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	rows, err := from.TournamentsToJoin(ctx, queries.TournamentsToJoinParams{Ids: pg.Texts(ids), Earliest: earliest})
	if err != nil {
		return nil, err
	}
	return pg.Keyed(rows, contests.Decode, func(t contest.Contest) contest.ID { return t.ID })
}

// Cards holds scorecards.
type Cards map[contest.Competitor]contest.Scorecard

// CardsOf returns those of some players.
func CardsOf(ctx context.Context, from pg.Reader, players []domain.PlayerID) (Cards, error) {
	cards := Cards{}
	if len(players) == 0 {
		return cards, nil
	}
	rows, err := from.Scorecards(ctx, pg.Int64s(players))
	for _, row := range rows {
		var card contest.Scorecard
		err = errors.Join(err, pg.FromJSON(row.Results, &card))
		cards[contest.Competitor{Player: domain.PlayerID(row.Player), Tournament: contest.TournamentID(row.Tournament)}] = card
	}
	return cards, err
}

// Score stores counts of results, which may be negative, for locked players whose cards these are.
func (cards Cards) Score(ctx context.Context, tx *pg.Tx, all contest.Tournaments, scores map[contest.Score]int32) {
	keepLaps(ctx, tx, all, scores)
	scored, changed := contest.Tournaments{}, map[contest.Competitor]bool{}
	for score, count := range scores {
		t := all.ByID(score.Tournament)
		if count == 0 || t.Cancelled {
			continue
		}
		if scored[t.ID] = t; t.EndedBy(tx.Now()) || score.Player < 0 {
			continue
		}
		if cards[score.Competitor] == nil {
			cards[score.Competitor] = contest.Scorecard{}
		}
		t.Note(cards[score.Competitor], score, count)
		changed[score.Competitor] = true
	}
	contests.Mark(ctx, tx, slice.Values(scored)...)
	if len(changed) == 0 {
		return
	}
	of := slices.Collect(maps.Keys(changed))
	players := slice.Map(of, func(c contest.Competitor) domain.PlayerID { return c.Player })
	tx.Check(tx.SaveScorecards(ctx, queries.SaveScorecardsParams{
		Players:     pg.Int64s(players),
		Tournaments: slice.Map(of, func(c contest.Competitor) string { return c.Tournament.Key() }),
		Results:     pg.JSONColumn(tx, of, func(c contest.Competitor) contest.Scorecard { return cards[c] }),
		Totals:      slice.Map(of, func(c contest.Competitor) int64 { return scored[c.Tournament].Total(cards[c]) }),
	}))
	tx.Touch(ctx, false, players...)
}

// Rescore reads the scorecards that some results concern, and scores those.
func Rescore(ctx context.Context, tx *pg.Tx, scores map[contest.Score]int32) error {
	var ids []contest.ID
	var players []domain.PlayerID
	for score := range scores {
		ids, players = append(ids, score.Tournament), append(players, score.Player)
	}
	slices.Sort(ids)
	all, allErr := Joinable(ctx, tx.Reader, slices.Compact(ids), tx.Now())
	cards, err := CardsOf(ctx, tx.Reader, players)
	if err = cmp.Or(allErr, err); err == nil {
		cards.Score(ctx, tx, all, scores)
	}
	return err
}

// DropCards takes a tournament that is final or cancelled off the live boards.
func DropCards(ctx context.Context, tx *pg.Tx, id contest.ID) error {
	players, err := tx.TakeScorecards(ctx, id.Key())
	tx.Touch(ctx, false, pg.PlayerIDs(players)...)
	return err
}
