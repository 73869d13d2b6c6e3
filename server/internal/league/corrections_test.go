package league

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/specimen"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

func TestACorrectedLeagueEqualsOneThatWasSentTheCorrectedResults(t *testing.T) {
	t.Parallel()
	for seed := range uint64(*stories) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			s := newStory(seed)
			corrected, right := newListener(t), newListener(t)
			for _, event := range s.events {
				corrected.hear(event)
			}
			for _, event := range s.events {
				switch e := event.(type) {
				case *toldRace:
					right.runInItsDivision(s.corrected(e))
				case *toldCorrection:
				default:
					right.hear(event)
				}
			}

			got, want := corrected.describe(), right.describe()
			for _, subject := range union(slices.Collect(maps.Keys(got)), want) {
				if got[subject] != want[subject] {
					t.Errorf("%s:\n got %s\nwant %s", subject, got[subject], want[subject])
				}
			}
			if check := must(corrected.CheckRatings(t.Context())); check.Differences != nil || check.Races != len(s.races) {
				t.Errorf("the check gives %+v, want %d races and no difference", check, len(s.races))
			}
		})
	}
}

var stories = flag.Int("stories", 6, "how many random leagues to correct")

// A listener is a league that is told a story.
type listener struct {
	testLeague
	t       *testing.T
	now     atomic.Pointer[time.Time]
	players []domain.PlayerID
}

func newListener(t *testing.T) *listener {
	l := &listener{t: t}
	l.now.Store(new(time.Date(2026, time.March, 10, 12, 0, 0, 0, time.UTC)))
	l.testLeague = openLeagueWith(t, storyRules(), func() time.Time { return *l.now.Load() })
	l.players = register(t, l.testLeague, storyPlayers)
	creatures := make([]domain.Creature, storyCreatures)
	for i := range creatures {
		gene := float64(i) / storyCreatures
		creatures[i] = domain.Creature{ID: fmt.Sprint(i), Genome: &specimen.Genome{Len: gene, Fib: gene, Met: gene, Sta: gene, Tor: gene, Legs: 4, Foot: "PAD"}}
	}
	creatures[0].Genome = nil
	must(l.RegisterCreatures(t.Context(), creatures))
	return l
}

func (l *listener) hear(event any) {
	ctx := l.t.Context()
	var err error
	switch e := event.(type) {
	case time.Time:
		l.now.Store(&e)
		err = l.ArchiveSeasons(ctx)
	case deletion:
		err = l.ErasePlayer(ctx, l.players[e])
	case exclusion:
		_, err = l.SetExcluded(ctx, l.players[e.player], e.excluded)
	case takeCheckpoint:
		err = l.checkpoint(ctx, 5)
	case rulesChange:
		l.testLeague = l.reopen(l.t, domain.Rules(e))
	case *toldRace:
		e.division = must(l.RecordRaces(ctx, []domain.Report{l.reportOf(e)}))[0].Division
	case *toldCorrection:
		request := e.request
		if request.Kind == domain.StrikePlayer {
			request.Player = l.players[e.player]
		}
		must(l.Correct(ctx, request))
		l.await(l.t, request.ID)
	}
	if err != nil {
		l.t.Fatal(err)
	}
}

// await helps the league's own worker, and returns a correction once it has been applied.
func (l testLeague) await(t testing.TB, id string) domain.Correction {
	t.Helper()
	err := l.runCorrections(t.Context())
	c := must(l.Corrections(t.Context(), []string{id}))[id]
	if c.Status != domain.CorrectionApplied || err != nil {
		t.Fatalf("the correction is %+v: %v", c, err)
	}
	return c
}

func (l *listener) reportOf(r *toldRace) domain.Report {
	report := domain.Report{Lineup: domain.Lineup{ID: r.id, Track: r.track}, Outcome: domain.Outcome{StatedAt: &r.at, Results: r.results}}
	for i, player := range r.players {
		var entry domain.Entry
		if player >= 0 {
			entry.Player = l.players[player]
		}
		if r.creatures[i] >= 0 {
			entry.Creature = fmt.Sprint(r.creatures[i])
		}
		report.Entries = append(report.Entries, entry)
	}
	return report
}

// runInItsDivision opens a race past the gates, which stay passed whatever is corrected, and finishes it.
func (l *listener) runInItsDivision(r *toldRace) {
	if r == nil {
		return
	}
	report := l.reportOf(r)
	open := domain.Race{Report: domain.Report{Lineup: report.Lineup}, Status: domain.RaceOpen, Division: r.division, Grades: make([]racing.Grade, len(r.players))}
	err := l.store.Write(l.t.Context(), func(ctx context.Context, tx *postgres.Tx) error {
		tx.SavePaddock(ctx, &domain.Paddock{Writes: domain.Writes{Roster: domain.Roster{Races: map[string]domain.Race{r.id: open}}}})
		return nil
	})
	if err != nil {
		l.t.Fatal(err)
	}
	must(l.FinishRace(l.t.Context(), r.id, report.Outcome))
}

// describe returns all that must follow the corrected results, by subject.
func (l *listener) describe() map[string]string {
	ctx, all := l.t.Context(), map[string]string{}
	players, honors := must(l.Players(ctx, l.players)), must(l.Honors(ctx, l.players))
	for i, id := range l.players {
		all[fmt.Sprint("license ", i)] = fmt.Sprintf("%+v %+v", players[id].License, honors[id])
		for _, trophy := range must(l.PilotTrophies(ctx, []domain.Page[domain.PlayerID, int32]{{Of: id, Limit: 100}}))[0] {
			all[fmt.Sprint("trophy of ", i, " in season ", trophy.Season)] = fmt.Sprint(trophy.Rank, trophy.Rating, trophy.Grade)
		}
	}
	for i := range storyCreatures {
		id := fmt.Sprint(i)
		c := must(l.Creatures(ctx, []string{id}))[id]
		c.Career.Earlier = nil // What the gates saw stays as it was.
		all["creature "+id] = fmt.Sprintf("%+v %d %d %v", c.Career, c.Record.Wins, c.Record.Podiums, c.Record.Divisions)
		for _, best := range must(l.BestTimes(ctx, []domain.Page[string, string]{{Of: id, Limit: 100}}))[0] {
			all["best time of "+id+" on "+*best.Says.Track] = fmt.Sprint(best.Says.Race, " ", *best.Says.TimeMs)
		}
	}
	for season := range l.season() {
		all[fmt.Sprint("mount advantage ", season)] = fmt.Sprint(must(l.MountAdvantage(ctx, season)))
	}
	return all
}

func TestAPlayerWhoIsDeletedDuringARecountIsForgottenAfterIt(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	ids := register(t, l, 3)
	must(l.RecordRaces(ctx, []domain.Report{duel("first", ids[0], ids[1]), duel("second", ids[1], ids[2])}))
	named := func() bool { return must(l.Races(ctx, []string{"first"}))["first"].Entries[1].Player == ids[1] }

	if err := l.withHistory(ctx, func(ctx context.Context, _ *postgres.Tx) error { return l.ErasePlayer(ctx, ids[1]) }); err != nil || !named() {
		t.Fatalf("the player's id changed under a recount: %v", err)
	}
	if err := l.KeepHistory(ctx); err != nil || named() {
		t.Fatalf("the race still names the player: %v", err)
	}
	if check := must(l.CheckRatings(ctx)); check.Differences != nil || check.Players != 2 {
		t.Errorf("the check gives %+v", check)
	}
}

func TestTheSwapGivesWayToASlowWriterAndLosesNothingDoneMeanwhile(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	ids := register(t, l, 6)
	stock(t, l, 1, asWritten)
	must(l.RecordRaces(ctx, []domain.Report{duel("wrong", ids[0], ids[1]), duel("right", ids[1], ids[2]), duel("other", ids[0], ids[4]), duel("last", ids[4], ids[5])}))
	must(l.sql.Exec(ctx, fmt.Sprintf(`BEGIN; SELECT FROM players WHERE id = %d FOR UPDATE`, int64(ids[3]))))
	must(l.Correct(ctx, domain.CorrectionRequest{ID: "void", Kind: domain.VoidRaces, Reason: "a test", Races: []string{"wrong"}}))
	for l.sql.QueryRow(ctx, `SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))`).Scan() != nil && ctx.Err() == nil {
		time.Sleep(10 * time.Millisecond)
	}

	must(l.RecordRaces(ctx, []domain.Report{duel("meanwhile", ids[2], ids[1])}))
	must(l.RecordRounds(ctx, []domain.RoundReport{{ID: "round", Player: ids[0], Mode: quiz.Practice, Answers: []domain.ReportedAnswer{{Question: "q0"}}}}))
	if err := l.ErasePlayer(ctx, ids[4]); err != nil {
		t.Fatal(err)
	}
	must(l.sql.Exec(ctx, `ROLLBACK`))
	l.await(t, "void")
	players := must(l.Players(ctx, ids))
	if races := players[ids[1]].License.Races; races != 2 || must(l.CheckRatings(ctx)).Differences != nil {
		t.Errorf("the pilot has %d races, want the two that stand", races)
	}
	if changes, erased := players[ids[0]].Sequence, players[ids[4]].License; changes != 4 || erased.Races != 0 {
		t.Errorf("two races, a round and a correction made %d changes, and a deleted player holds %+v", changes, erased)
	}
}
