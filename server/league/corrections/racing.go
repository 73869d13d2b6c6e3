package corrections

import (
	"context"
	"maps"
	"math"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/feed"
	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/league/creatures"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
	"github.com/pitboard/pitboard/server/league/tournaments"
)

// A raceRepair makes the league follow from some races that are changed: revised by
// a correction, or late and to be put in their places. It recounts from the last
// checkpoint before the first of them.
type raceRepair struct {
	service *Service
	*racelog.Recounter
	revisions
	// placed holds the changed races that were late.
	placed map[string]*paddock.Race

	licenses licenseDifference
	// mounts holds the creatures that must be stored, as they should be.
	mounts map[string]paddock.Creature
}

func (s *Service) newRaceRepair(ctx context.Context, from pg.Reader, changed revisions, leastMove float64) (_ *raceRepair, err error) {
	r := &raceRepair{service: s, revisions: changed, placed: map[string]*paddock.Race{}, mounts: map[string]paddock.Creature{}}
	r.licenses = licenseDifference{
		rules: &s.rules.Racing, leastMove: leastMove,
		late: map[domain.PlayerID][]recount.LateRun{}, pilots: map[domain.PlayerID]*pilotDifference{},
	}
	if r.Recounter, err = racelog.RecountBefore(ctx, from, changed.first); err != nil {
		return nil, err
	}
	r.Changed, r.Sieve, r.Visit = changed.races, recount.NewSieve(changed.races), r.note
	return r, nil
}

// newCorrectionRepair returns the repair of a correction of races, which reports its progress.
func (s *Service) newCorrectionRepair(ctx context.Context, from pg.Reader, p *progress) (*raceRepair, error) {
	changed, err := revisionsOf(ctx, from, p.correction, false)
	if err == nil {
		err = checkReach(ctx, from, changed.first.Number)
	}
	if err != nil {
		return nil, err
	}
	r, err := s.newRaceRepair(ctx, from, changed, recount.NoticeableMove)
	if err != nil {
		return nil, err
	}
	total, err := from.CountRacesAfter(ctx, r.Checkpoint.RatedAt)
	r.Visit = func(rules *racing.Rules, race *paddock.Race, settled paddock.Settlement) error {
		if err := r.note(rules, race, settled); err != nil {
			return err
		}
		return p.reach(ctx, r.Read, int(total))
	}
	return r, err
}

// note keeps what the recount makes of a changed race.
func (r *raceRepair) note(_ *racing.Rules, race *paddock.Race, settled paddock.Settlement) error {
	if r.races[race.ID] == nil {
		return nil
	}
	if race.Revision.Count > 0 {
		race.Revision.Deltas = settled.Deltas(len(race.Entries))
	}
	if r.placed[race.ID] != nil && settled.Rated {
		for _, e := range settled.Effects {
			r.licenses.late[e.Player] = append(r.licenses.late[e.Player], recount.LateRun{Race: race.ID, Delta: e.License.Rating - e.Before.Rating})
		}
	}
	return nil
}

// Recount makes every license and career what the races after the early ones lead to. No node may be writing.
func (s *Service) Recount(ctx context.Context, tx *pg.Tx) error {
	r, err := s.newRaceRepair(ctx, tx.Reader, revisions{}, recount.NoticeableMove)
	if err == nil {
		r.Recounter, err = racelog.RecountAfterEarly(ctx, tx.Reader)
	}
	if err == nil {
		_, err = r.RunThrough(ctx, tx.Reader, racelog.End)
	}
	if err == nil {
		err = r.compareSome(ctx, tx.Reader, slices.Collect(maps.Keys(r.Licenses)), slices.Collect(maps.Keys(r.Mounts)))
	}
	if err != nil {
		return err
	}
	return r.store(ctx, tx)
}

func (r *raceRepair) catchUp(ctx context.Context, from pg.Reader, through int64) (int, error) {
	count, err := r.RunThrough(ctx, from, through)
	// The swap is near, and comparing now leaves it only those who race meanwhile.
	if err == nil && count <= smallRest && through != racelog.End {
		pilots, mounts := r.Sieve.Touched()
		err = r.compareSome(ctx, from, pilots, mounts)
	}
	return count, err
}

// storeAhead stores what no writer reads or changes, which is most of a large strike.
func (r *raceRepair) storeAhead(ctx context.Context, tx *pg.Tx) error {
	if len(r.placed) == 0 { // A late race needs the sequences of its changes, which only the swap knows.
		races.Save(ctx, tx, slice.Map(slice.Values(r.races), func(race *paddock.Race) paddock.Race { return *race }))
	}
	creatures.KeepCorrectedTimes(ctx, tx, r.races)
	tx.Check(tx.DeleteCheckpointsAfter(ctx, r.Checkpoint.Number))
	if err := r.correctRecords(ctx, tx); err != nil {
		return err
	}
	return tx.Send(ctx)
}

func (r *raceRepair) compare(ctx context.Context, from pg.Reader) (effects, error) {
	// Without racing, a pilot may have been deleted, or played the quiz and so taken the sequence of their change.
	deleted, err := from.PlayersToForget(ctx, math.MaxInt32)
	if err != nil {
		return effects{}, err
	}
	pilots, mounts := r.Sieve.Touched()
	pilots = append(pilots, slices.DeleteFunc(pg.PlayerIDs(deleted), func(id domain.PlayerID) bool { return !r.Sieve.Reaches(id) })...)
	pilots = append(pilots, slice.Map(r.licenses.changes(), func(c domain.RatingChange) domain.PlayerID { return c.Player })...)
	err = r.compareSome(ctx, from, pilots, mounts)
	moves := slice.Map(r.licenses.changes(), func(c domain.RatingChange) recount.Move {
		return recount.Move{Player: c.Player, Before: c.Before, After: c.After}
	})
	return effects{moves: moves, paidRaces: r.paidRaces}, err
}

// compareSome sets some pilots and creatures beside what is stored, in place of any earlier comparison.
func (r *raceRepair) compareSome(ctx context.Context, from pg.Reader, pilots []domain.PlayerID, mounts []string) error {
	now := r.service.db.Now()
	for ids := range slices.Chunk(mounts, pg.RowsPerStatement) {
		stored, err := creatures.ByID(ctx, from, ids)
		if err != nil {
			return err
		}
		for id, was := range stored {
			is, differs := was.Recounted(r.Mount(id), r.credits, now)
			if delete(r.mounts, id); differs {
				r.mounts[id] = is
			}
		}
	}
	slices.Sort(pilots)
	return r.licenses.compare(ctx, from, r.Recounter, slices.Compact(pilots), now)
}

func (r *raceRepair) store(ctx context.Context, tx *pg.Tx) error {
	races.AddHonors(ctx, tx, r.credits.Honors)
	if err := tournaments.Rescore(ctx, tx, r.credits.Scores); err != nil {
		return err
	}
	if err := r.replaceTimes(ctx, tx); err != nil {
		return err
	}
	for page := range slices.Chunk(slice.Values(r.mounts), pg.RowsPerStatement) {
		creatures.SaveCareers(ctx, tx, page)
	}
	tx.TouchCreatures(ctx, slices.Collect(maps.Keys(r.mounts)))

	changes := r.licenses.changes()
	races.SaveRecounted(ctx, tx, r.placed, changes)
	placed := slices.SortedFunc(maps.Values(r.placed), func(a, b *paddock.Race) int { return racelog.PositionOf(a).Compare(racelog.PositionOf(b)) })
	tx.AddToFeed(feed.OfRaces(slice.Map(placed, func(race *paddock.Race) paddock.Race { return *race }), changes, nil, tx.Now())...)
	return r.licenses.store(ctx, tx)
}
