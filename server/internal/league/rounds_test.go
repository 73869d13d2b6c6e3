package postgres

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

// stock adds n verified questions, q0 and up, which edit may change first.
func stock(t testing.TB, s *Store, n int, edit func(i int, q *domain.QuestionEdit)) {
	t.Helper()
	edits := make([]domain.QuestionEdit, n)
	for i := range edits {
		edits[i] = domain.QuestionEdit{
			ID: fmt.Sprint("q", i), Prompt: "Which marque built the Esprit?", Options: []string{"Lotus", "Fiat", "Saab", "Tatra"},
			Estimate: quiz.Medium, Verified: true,
		}
		edit(i, &edits[i])
	}
	for batch := range slices.Chunk(edits, domain.MaxBatch) {
		must(s.UpsertQuestions(t.Context(), batch))
	}
}

func asWritten(int, *domain.QuestionEdit) {}

// see has a player meet the questions from q0 up to, but not including, qn.
func see(t testing.TB, s *Store, player domain.PlayerID, n int) {
	t.Helper()
	answers := make([]domain.ReportedAnswer, n)
	for i := range answers {
		answers[i].Question = fmt.Sprint("q", i)
	}
	var reports []domain.RoundReport
	for round := range slices.Chunk(answers, quiz.MaxLength) {
		reports = append(reports, domain.RoundReport{ID: fmt.Sprint(player, round[0].Question), Player: player, Mode: quiz.Relaxed, Answers: round})
	}
	must(s.RecordRounds(t.Context(), reports))
}

func ownRound(t *testing.T, s *Store, player domain.PlayerID, id string) domain.Round {
	t.Helper()
	own := domain.OwnRound{Player: player, ID: id}
	round, found := must(s.OwnRounds(t.Context(), []domain.OwnRound{own}))[own]
	if !found {
		t.Fatalf("player %v has no round %s", player, id)
	}
	return round
}

func TestAThousandPlayersCloseOneDailyWithoutLosingAnUpdate(t *testing.T) {
	t.Parallel()
	const players = 1000
	s, ctx := openStore(t), t.Context()
	s.rules.Quiz.FairPlay.ReactionTime, s.rules.Quiz.FairPlay.TimePerWord = 0, 0
	stock(t, s, 30, asWritten)
	ids := register(t, s, players)
	must(s.pool.Exec(ctx, `UPDATE players SET quiz = '{"overall":{"value":1500,"answers":100,"steps":100}}'`))
	atOnce := func(move func(i int) error) {
		t.Helper()
		var g errgroup.Group
		for i := range ids {
			g.Go(func() error { return move(i) })
		}
		if err := g.Wait(); err != nil {
			t.Fatal(err)
		}
	}

	rounds := make([]domain.Round, players)
	atOnce(func(i int) (err error) {
		rounds[i], err = s.StartRound(ctx, ids[i], domain.RoundRequest{Mode: quiz.Daily})
		return err
	})
	daily := slices.Clone(rounds[0].Unshown)
	bank := must(s.Questions(ctx, daily))
	// Nine answers each are put in place directly. It is the closing that must bear the crowd.
	atOnce(func(i int) error {
		round := &rounds[i]
		if !slices.Equal(round.Unshown, daily) {
			return fmt.Errorf("one daily is %v, and another %v", daily, round.Unshown)
		}
		for n, id := range daily {
			if round.Show(bank[id], false, s.now(), unpredictable()); n < len(daily)-1 {
				if err := s.rules.Quiz.Answer(&round.Round, n+1, round.Open.CorrectOption, s.now()); err != nil {
					return err
				}
			}
		}
		return (&txn{s.read}).saveRound(ctx, round)
	})
	atOnce(func(i int) error {
		_, err := s.AnswerQuestion(ctx, ids[i], domain.RoundAnswer{Round: rounds[i].ID, Number: 10, Option: rounds[i].Open.CorrectOption})
		return err
	})

	// The players are alike, so any order of closing gives what one after another does.
	want := map[string]quiz.Difficulty{}
	last := ownRound(t, s, ids[0], rounds[0].ID)
	for range players {
		s.rules.Quiz.Rate(quiz.Progress{Overall: quiz.Rating{Value: 1500, Answers: 100, Steps: 100}}, &last.Round, want, true)
	}
	for id, q := range must(s.Questions(ctx, daily)) {
		if q.Difficulty.Weight != players || math.Abs(q.Difficulty.Logits-want[id].Logits) > 1e-9 {
			t.Errorf("%s has learned %+v, want %+v", id, q.Difficulty, want[id])
		}
	}
	for _, p := range must(s.Players(ctx, ids)) {
		if p.Quiz.Overall.Answers != 110 || p.Sequence != 1 {
			t.Fatalf("a player has %d answers after %d changes, want 110 after 1", p.Quiz.Overall.Answers, p.Sequence)
		}
	}
}

func TestSweepsOnSeveralNodesCloseEachIdleRoundOnce(t *testing.T) {
	t.Parallel()
	s, ctx := openStore(t), t.Context()
	stock(t, s, 10, asWritten)
	ids := register(t, s, roundsPerSweep+20)
	for _, id := range ids {
		must(s.NextQuestion(ctx, id, must(s.StartRound(ctx, id, domain.RoundRequest{Mode: quiz.Practice})).ID))
	}
	expiry := s.now().Add(30 * time.Minute)
	s.clock = func() time.Time { return expiry.Add(time.Hour) }

	var nodes errgroup.Group
	for range 3 {
		nodes.Go(func() error { return s.CloseIdleRounds(ctx) })
	}
	if err := nodes.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, p := range must(s.Players(ctx, ids)) {
		if p.Quiz.Overall.Answers != 1 || !p.Quiz.LastAnswerAt.Equal(expiry) {
			t.Fatalf("a player has %+v, want one answer as of %v", p.Quiz, expiry)
		}
	}
}

func TestReadersCloseAnIdleRoundThatNoSweepHasReached(t *testing.T) {
	t.Parallel()
	s, ctx := openStore(t), t.Context()
	stock(t, s, 10, asWritten)
	ids, daily := register(t, s, 4), domain.RoundRequest{Mode: quiz.Daily}
	rounds := column(ids, func(id domain.PlayerID) string {
		return must(s.NextQuestion(ctx, id, must(s.StartRound(ctx, id, daily)).ID)).ID
	})
	expiry := s.now().Add(30 * time.Minute)
	s.clock = func() time.Time { return expiry }

	if round := ownRound(t, s, ids[0], rounds[0]); round.RatingDelta >= 0 {
		t.Errorf("by its id the round reads %+v", round)
	}
	if c := must(s.CurrentRounds(ctx, ids[1:2]))[ids[1]]; c.Open != nil || !c.Daily.Closed() || c.Progress.Overall.Answers != 1 {
		t.Errorf("the account's rounds read %+v", c)
	}
	if round := must(s.StartRound(ctx, ids[2], daily)); round.ID != rounds[2] || !round.Closed() {
		t.Errorf("asked for again, the daily reads %+v", round)
	}
	if _, err := s.AnswerQuestion(ctx, ids[3], domain.RoundAnswer{Round: rounds[3], Number: 1}); domain.CodeOf(err) != domain.CodeConflict {
		t.Errorf("a late answer gives %v, want a conflict", err)
	}
}

func TestErasingAPlayerOrAGuestLeavesNoQuizData(t *testing.T) {
	t.Parallel()
	s, ctx := openStore(t), t.Context()
	stock(t, s, 10, asWritten)
	player, guest := register(t, s, 1)[0], must(s.SignInAsGuest(ctx)).Player.ID
	for _, id := range []domain.PlayerID{player, guest} {
		hasty := []domain.ReportedAnswer{{Question: "q0", Elapsed: new(time.Millisecond)}, {Question: "q1", Elapsed: new(time.Millisecond)}}
		must(s.RecordRounds(ctx, []domain.RoundReport{{ID: id.String(), Player: id, Mode: quiz.Practice, Answers: hasty}}))
		must(s.StartRound(ctx, id, domain.RoundRequest{Mode: quiz.Daily}))
	}
	rows := func() int {
		const count = `SELECT (SELECT count(*) FROM rounds) + (SELECT count(*) FROM reviews) + (SELECT count(*) FROM seen_questions)`
		return must(pgx.CollectOneRow(must(s.pool.Query(ctx, count)), pgx.RowTo[int]))
	}
	if got := rows(); got != 10 {
		t.Fatalf("the two left %d rows, want 10", got)
	}
	later := s.now().Add(time.Hour)
	s.clock = func() time.Time { return later }
	if erased, cleared := s.ErasePlayer(ctx, player), s.ClearGuests(ctx, time.Minute); erased != nil || cleared != nil || rows() != 0 {
		t.Errorf("%d rows are left: %v, %v", rows(), erased, cleared)
	}
}
