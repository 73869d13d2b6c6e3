package league

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres"
	"github.com/pitboard/pitboard/server/internal/recount"
)

// A raceRepair recounts the races from the last checkpoint before the first that it revises.
type raceRepair struct {
	league *League
	*recounter
	// first is the place of that race.
	first int64
	// races have their new revisions, and logged their new sheets.
	races     map[string]domain.Race
	logged    []postgres.Logged
	paidRaces []string
	records   map[string]*recount.Record
	// wins holds the wins that each creature gains or loses.
	wins map[string][]domain.SeasonWins
	// moreHonors holds the wins and podiums that each pilot gains or loses.
	moreHonors recount.Honors
	// results holds those that tournaments gain or lose.
	results scoring

	// licenses is nil until the pilots are first compared, and raced holds those who have raced since they last were.
	licenses licenseDifference
	raced    []domain.PlayerID
}

func (l *League) newRaceRepair(ctx context.Context, from postgres.Reader, p *progress) (*raceRepair, error) {
	r := &raceRepair{league: l, first: postgres.LogEnd, wins: map[string][]domain.SeasonWins{}, moreHonors: recount.Honors{}}
	sheets, err := r.revise(ctx, from, p.correction.Number)
	if err != nil {
		return nil, err
	}
	if judged, _, err := from.EarlyHistory(ctx); !judged {
		return nil, cmp.Or(err, errEarlyHistoryPending)
	}
	if err := checkReach(ctx, from, r.first); err != nil {
		return nil, err
	}
	if r.recounter, err = recountBefore(ctx, from, r.first); err != nil {
		return nil, err
	}
	total, err := from.CountLogged(ctx, r.place)
	r.revised, r.records = sheets, recount.Records(r.races, sheets)
	r.afterPage = func(sheets []recount.Sheet) error {
		r.noteRaced(sheets)
		return p.reach(ctx, r.Races, int(total))
	}
	return r, err
}

// revise loads the races of a correction, and returns their sheets as it leaves them.
func (r *raceRepair) revise(ctx context.Context, from postgres.Reader, correction int64) (map[string]*recount.Sheet, error) {
	revisions, err := from.Revisions(ctx, correction)
	if err != nil {
		return nil, err
	}
	ids := slices.Collect(maps.Keys(revisions))
	if r.races, err = from.Races(ctx, ids); err != nil {
		return nil, err
	}
	if r.logged, err = from.LoggedRaces(ctx, ids); err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.logged, postgres.Logged.LacksSheet) {
		return nil, errEarlyHistoryPending
	}

	ruleSets, err := from.RuleSets(ctx)
	if err != nil {
		return nil, err
	}

	sheets := make(map[string]*recount.Sheet, len(ids))
	for i := range r.logged {
		sheet, rules := &r.logged[i].Sheet, &ruleSets[r.logged[i].RuleSet].Racing
		race, places := r.races[sheet.Race], sheet.Places()
		race.Revision = revisions[race.ID]
		r.countWins(sheet, -1)
		r.moreHonors.Remove(rules, sheet)
		r.results.add(race.Tournament, sheet, -1)
		sheet.Revise(race)
		r.results.add(race.Tournament, sheet, +1)
		r.moreHonors.Add(rules, sheet)
		r.countWins(sheet, +1)
		if sheet.Paid && !slices.Equal(places, sheet.Places()) {
			r.paidRaces = append(r.paidRaces, race.ID)
		}
		r.races[race.ID], sheets[race.ID], r.first = race, sheet, min(r.first, r.logged[i].Place)
	}
	return sheets, nil
}

func (r *raceRepair) countWins(sheet *recount.Sheet, count int) {
	for _, id := range sheet.Winners() {
		r.wins[id] = append(r.wins[id], domain.SeasonWins{Season: r.league.rules.Racing.Season.At(sheet.At), Count: count})
	}
}

func (r *raceRepair) catchUp(ctx context.Context, from postgres.Reader, through int64) (int, error) {
	races, err := r.runThrough(ctx, from, through)
	if err == nil {
		err = readRecords(ctx, from, r.records)
	}
	// The swap is near, and comparing now leaves it only the pilots who change meanwhile.
	if err == nil && races <= smallRest && through != postgres.LogEnd {
		err = r.comparePilots(ctx, from, nil)
	}
	return races, err
}

func (r *raceRepair) noteRaced(sheets []recount.Sheet) {
	if r.licenses == nil {
		return
	}
	for _, sheet := range sheets {
		r.raced = append(r.raced, each(sheet.Entries, func(e recount.Entry) domain.PlayerID { return e.Player })...)
	}
}

// comparePilots compares all the first time, and later those who have raced since and some more.
func (r *raceRepair) comparePilots(ctx context.Context, from postgres.Reader, more []domain.PlayerID) error {
	pilots := slices.DeleteFunc(append(more, r.raced...), func(id domain.PlayerID) bool { return r.Licenses[id] == nil })
	if r.raced = nil; r.licenses == nil {
		r.licenses, pilots = make(licenseDifference, len(r.Licenses)), slices.Collect(maps.Keys(r.Licenses))
	}
	slices.Sort(pilots)
	return r.licenses.compare(ctx, from, r.recounter, slices.Compact(pilots), &r.league.rules.Racing, r.league.now())
}

// readRecords gives each record what has been added to its two chains since it last read them.
func readRecords(ctx context.Context, from postgres.Reader, records map[string]*recount.Record) error {
	const creaturesPerPage = 50
	for ids := range slices.Chunk(slices.Collect(maps.Keys(records)), creaturesPerPage) {
		rest := func(read func(*recount.Record) int32) []domain.Page[string, int32] {
			return each(ids, func(id string) domain.Page[string, int32] {
				return domain.Page[string, int32]{Of: id, After: read(records[id]), Limit: math.MaxInt32}
			})
		}
		corrections, err := from.RecordCorrections(ctx, rest((*recount.Record).Corrections))
		if err != nil {
			return err
		}
		entries, err := from.RecordEntries(ctx, rest((*recount.Record).Entries))
		if err != nil {
			return err
		}
		for i, id := range ids {
			records[id].Read(corrections[i], entries[i])
		}
	}
	return nil
}

func (r *raceRepair) compare(ctx context.Context, from postgres.Reader) (effects, error) {
	// Without racing, a pilot may have been deleted, or played the quiz and so taken the sequence of their change.
	deleted, err := from.Unforgotten(ctx, math.MaxInt32)
	if err != nil {
		return effects{}, err
	}
	moved := each(r.licenses.changes(), func(c domain.RatingChange) domain.PlayerID { return c.Player })
	err = r.comparePilots(ctx, from, append(moved, deleted...))
	moves := each(r.licenses.changes(), func(c domain.RatingChange) domain.Move {
		return domain.Move{Player: c.Player, Before: c.Before, After: c.After}
	})
	return effects{moves: moves, paidRaces: r.paidRaces}, err
}

func (r *raceRepair) store(ctx context.Context, tx *postgres.Tx) error {
	for id, race := range r.races {
		if !race.Revision.IsZero() {
			race.Revision.Deltas = r.revised[id].Deltas(r.gains[id])
			r.races[id] = race
		}
	}
	tx.SaveRevisions(ctx, slices.Collect(maps.Values(r.races)))
	tx.SaveSheets(ctx, r.logged)
	tx.AddHonors(ctx, r.moreHonors)
	tx.DeleteCheckpointsFrom(ctx, r.first)
	tx.ReplaceMountAdvantage(ctx, r.Tallies)
	if err := r.league.score(ctx, tx, r.results); err != nil {
		return err
	}
	if err := r.storeCreatures(ctx, tx); err != nil {
		return err
	}
	return r.licenses.store(ctx, tx, r.league.rules.Racing.Season)
}

// storeCreatures concerns only those of the revised races, since no class depends on a rating.
func (r *raceRepair) storeCreatures(ctx context.Context, tx *postgres.Tx) error {
	stored, err := tx.Creatures(ctx, slices.Collect(maps.Keys(r.records)))
	if err != nil {
		return err
	}
	var creatures []domain.Creature
	var corrections []domain.RecordCorrection
	for id, record := range r.records {
		mount := r.Mount(id)
		mount.Career = stored[id].Career.Become(mount.Career, r.league.now())
		mount.Record.Races, mount.Record.Head = stored[id].Record.Races, stored[id].Record.Head
		wins := stored[id].Wins
		for _, won := range r.wins[id] {
			wins = wins.Add(won.Season, won.Count)
		}
		signed, err := record.Sign(r.league.recordKey, r.league.now())
		if err != nil {
			return err
		}
		creatures, corrections = append(creatures, domain.Creature{ID: id, Career: mount.Career, Record: mount.Record, Wins: wins}), append(corrections, signed...)
	}
	tx.SaveCareers(ctx, creatures)
	tx.AddRecordCorrections(ctx, corrections)
	tx.ReplaceBestTimes(ctx, r.records)
	return nil
}
