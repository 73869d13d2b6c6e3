package races

import (
	"cmp"
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/contest"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
)

// Page returns the first races that a filter chooses, past a cursor.
func (s *Service) Page(ctx context.Context, f paddock.RaceFilter, after paddock.RaceCursor, limit int32) ([]paddock.Race, error) {
	return Page(ctx, s.db.Reader, f, after, limit)
}

// Page is [Service.Page] for any reader.
func Page(ctx context.Context, from pg.Reader, f paddock.RaceFilter, after paddock.RaceCursor, limit int32) ([]paddock.Race, error) {
	page := pageParams(f, after, limit)
	var rows []queries.Race
	var err error
	switch {
	case f.Player != 0 || f.Creature != "":
		rows, err = from.EnteredRacePage(ctx, queries.EnteredRacePageParams{
			Player: int64(f.Player), Against: int64(f.Against), Creature: f.Creature, Contest: string(f.Tournament),
			Statuses: page.Statuses, Paids: page.Paids, Since: page.Since, BeforeAt: page.BeforeAt, BeforeID: page.BeforeID, MaxRows: limit,
		})
	case f.Tournament != "":
		pages, err := tournamentPages(ctx, from, f, []TournamentPage{{Of: f.Tournament, After: after, Limit: limit}})
		if err != nil {
			return nil, err
		}
		return pages[0], nil
	default:
		rows, err = from.RacePage(ctx, page)
	}
	return pg.Decoded(rows, err, Decode)
}

func pageParams(f paddock.RaceFilter, after paddock.RaceCursor, limit int32) queries.RacePageParams {
	page := queries.RacePageParams{
		Statuses: []string{string(paddock.Open), string(paddock.Finished), string(paddock.Cancelled)},
		Paids:    []bool{false, true}, Since: pg.OrZero(f.Since), BeforeAt: *cmp.Or(f.Until, &pg.EndOfTime), MaxRows: limit,
	}
	if f.Status != "" {
		page.Statuses = []string{string(f.Status)}
	}
	if f.Paid != nil {
		page.Paids = []bool{*f.Paid}
	}
	if after.ID != "" && after.At.Before(page.BeforeAt) {
		page.BeforeAt, page.BeforeID = after.At, after.ID
	}
	return page
}

// A TournamentPage asks for some of a tournament's races.
type TournamentPage = domain.Page[contest.ID, paddock.RaceCursor]

// OfTournaments returns pages of tournaments' races, newest first.
func (s *Service) OfTournaments(ctx context.Context, pages []TournamentPage) ([][]paddock.Race, error) {
	return tournamentPages(ctx, s.db.Reader, paddock.RaceFilter{}, pages)
}

func tournamentPages(ctx context.Context, from pg.Reader, f paddock.RaceFilter, pages []TournamentPage) ([][]paddock.Race, error) {
	all := queries.TournamentRacePagesParams{Contests: pg.Texts(pg.Lists(pages)), Limits: pg.Limits(pages)}
	for _, page := range pages {
		own := pageParams(f, page.After, page.Limit)
		all.Statuses, all.Paids, all.Since = own.Statuses, own.Paids, own.Since
		all.BeforeAts, all.BeforeIds = append(all.BeforeAts, own.BeforeAt), append(all.BeforeIds, own.BeforeID)
	}
	rows, err := from.TournamentRacePages(ctx, all)
	if err != nil {
		return nil, err
	}
	return pg.Paged(len(pages), rows, func(row queries.TournamentRacePagesRow) (int32, paddock.Race, error) {
		race, err := metered(ctx, row.Race)
		return row.Page, race, err
	})
}

// CountOpen returns how many races are open, and for how long the oldest has been.
func (s *Service) CountOpen(ctx context.Context) (count int, oldest time.Duration, _ error) {
	now := s.db.Now()
	row, err := s.db.OpenRaces(ctx, now)
	return int(row.Races), max(0, now.Sub(row.Oldest)), err
}
