package league

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// stock adds n verified questions, q0 and up, which edit may change first.
func stock(t testing.TB, l testLeague, n int, edit func(i int, q *domain.QuestionEdit)) {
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
		must(l.UpsertQuestions(t.Context(), batch))
	}
}

func asWritten(int, *domain.QuestionEdit) {}

// see has a player meet the questions from q0 up to, but not including, qn.
func see(t testing.TB, l testLeague, player domain.PlayerID, n int) {
	t.Helper()
	answers := make([]domain.ReportedAnswer, n)
	for i := range answers {
		answers[i].Question = fmt.Sprint("q", i)
	}
	var reports []domain.RoundReport
	for round := range slices.Chunk(answers, quiz.MaxLength) {
		reports = append(reports, domain.RoundReport{ID: fmt.Sprint(player, round[0].Question), Player: player, Mode: quiz.Relaxed, Answers: round})
	}
	must(l.RecordRounds(t.Context(), reports))
}

func ownRound(t *testing.T, l testLeague, player domain.PlayerID, id string) domain.Round {
	t.Helper()
	own := domain.OwnRound{Player: player, ID: id}
	round, found := must(l.OwnRounds(t.Context(), []domain.OwnRound{own}))[own]
	if !found {
		t.Fatalf("player %v has no round %s", player, id)
	}
	return round
}

func TestAThousandPlayersCloseOneDailyWithoutLosingAnUpdate(t *testing.T) {
	t.Parallel()
	const players = 1000
	l, ctx := openLeague(t), t.Context()
	l.rules.Quiz.FairPlay.ReactionTime, l.rules.Quiz.FairPlay.TimePerWord = 0, 0
	stock(t, l, 30, asWritten)
	ids := register(t, l, players)
	must(l.sql.Exec(ctx, `UPDATE players SET quiz = '{"overall":{"value":1500,"answers":100,"steps":100}}'`))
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
		rounds[i], err = l.StartRound(ctx, ids[i], domain.RoundRequest{Mode: quiz.Daily})
		return err
	})
	daily := slices.Clone(rounds[0].Unshown)
	bank := must(l.Questions(ctx, daily))
	// Nine answers each are put in place directly. It is the closing that must bear the crowd.
	atOnce(func(i int) error {
		round := &rounds[i]
		if !slices.Equal(round.Unshown, daily) {
			return fmt.Errorf("one daily is %v, and another %v", daily, round.Unshown)
		}
		for n, id := range daily {
			if round.Show(bank[id], false, l.now(), unpredictable()); n < len(daily)-1 {
				if err := l.rules.Quiz.Answer(&round.Round, n+1, round.Open.CorrectOption, l.now()); err != nil {
					return err
				}
			}
		}
		return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			tx.SaveRound(ctx, round)
			return nil
		})
	})
	atOnce(func(i int) error {
		_, err := l.AnswerQuestion(ctx, ids[i], domain.RoundAnswer{Round: rounds[i].ID, Number: 10, Option: rounds[i].Open.CorrectOption})
		return err
	})

	// The players are alike, so any order of closing gives what one after another does.
	want := map[string]quiz.Difficulty{}
	last := ownRound(t, l, ids[0], rounds[0].ID)
	for range players {
		l.rules.Quiz.Rate(quiz.Progress{Overall: quiz.Rating{Value: 1500, Answers: 100, Steps: 100}}, &last.Round, want, true)
	}
	for id, q := range must(l.Questions(ctx, daily)) {
		if q.Difficulty.Weight != players || math.Abs(q.Difficulty.Logits-want[id].Logits) > 1e-9 {
			t.Errorf("%s has learned %+v, want %+v", id, q.Difficulty, want[id])
		}
	}
	for _, p := range must(l.Players(ctx, ids)) {
		if p.Quiz.Overall.Answers != 110 || p.Sequence != 1 {
			t.Fatalf("a player has %d answers after %d changes, want 110 after 1", p.Quiz.Overall.Answers, p.Sequence)
		}
	}
}

func TestSweepsOnSeveralNodesCloseEachIdleRoundOnce(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 10, asWritten)
	ids := register(t, l, roundsPerSweep+20)
	for _, id := range ids {
		must(l.NextQuestion(ctx, id, must(l.StartRound(ctx, id, domain.RoundRequest{Mode: quiz.Practice})).ID))
	}
	expiry := l.now().Add(30 * time.Minute)
	l.clock = func() time.Time { return expiry.Add(time.Hour) }

	var nodes errgroup.Group
	for range 3 {
		nodes.Go(func() error { return l.CloseIdleRounds(ctx) })
	}
	if err := nodes.Wait(); err != nil {
		t.Fatal(err)
	}
	for _, p := range must(l.Players(ctx, ids)) {
		if p.Quiz.Overall.Answers != 1 || !p.Quiz.LastAnswerAt.Equal(expiry) {
			t.Fatalf("a player has %+v, want one answer as of %v", p.Quiz, expiry)
		}
	}
}

func TestReadersAreShownWhatClosingAnIdleRoundWillStore(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 10, asWritten)
	ids := register(t, l, 1)
	id := must(l.NextQuestion(ctx, ids[0], must(l.StartRound(ctx, ids[0], domain.RoundRequest{Mode: quiz.Daily})).ID)).ID
	expiry := l.now().Add(30 * time.Minute)
	l.clock = func() time.Time { return expiry }

	read := func() (domain.Round, domain.CurrentRounds, domain.Player) {
		return ownRound(t, l, ids[0], id), must(l.CurrentRounds(ctx, ids))[ids[0]], must(l.QuizPlayers(ctx, ids))[ids[0]]
	}
	round, current, player := read()
	if round.RatingDelta >= 0 || current.Open != nil || !current.Daily.Closed() || player.Quiz.Overall.Answers != 1 {
		t.Errorf("read %+v, %+v and %+v; want one wrong answer in a closed round", round, current, player.Quiz)
	}
	if must(l.Rounds(ctx, []string{id}))[id].Closed() {
		t.Error("reading closed the stored round")
	}

	if err := l.CloseIdleRounds(ctx); err != nil {
		t.Fatal(err)
	}
	if r, c, p := read(); !bytes.Equal(must(json.Marshal([]any{r, c, p})), must(json.Marshal([]any{round, current, player}))) {
		t.Errorf("the job stored %+v and %+v, but readers were shown %+v and %+v", r, p, round, player)
	}
}

func TestAMoveFindsAnIdleRoundClosed(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 10, asWritten)
	ids, daily := register(t, l, 2), domain.RoundRequest{Mode: quiz.Daily}
	rounds := each(ids, func(id domain.PlayerID) string {
		return must(l.NextQuestion(ctx, id, must(l.StartRound(ctx, id, daily)).ID)).ID
	})
	expiry := l.now().Add(30 * time.Minute)
	l.clock = func() time.Time { return expiry }

	if round := must(l.StartRound(ctx, ids[0], daily)); round.ID != rounds[0] || !round.Closed() {
		t.Errorf("asked for again, the daily reads %+v", round)
	}
	if _, err := l.AnswerQuestion(ctx, ids[1], domain.RoundAnswer{Round: rounds[1], Number: 1}); domain.CodeOf(err) != domain.CodeConflict {
		t.Errorf("a late answer gives %v, want a conflict", err)
	}
}

func TestErasingAPlayerOrAGuestLeavesNoQuizData(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 10, asWritten)
	player, guest := register(t, l, 1)[0], must(l.SignInAsGuest(ctx)).Player.ID
	for _, id := range []domain.PlayerID{player, guest} {
		hasty := []domain.ReportedAnswer{{Question: "q0", Elapsed: new(time.Millisecond)}, {Question: "q1", Elapsed: new(time.Millisecond)}}
		must(l.RecordRounds(ctx, []domain.RoundReport{{ID: id.String(), Player: id, Mode: quiz.Practice, Answers: hasty}}))
		must(l.StartRound(ctx, id, domain.RoundRequest{Mode: quiz.Daily}))
	}
	rows := func() int {
		const count = `SELECT (SELECT count(*) FROM rounds) + (SELECT count(*) FROM reviews) + (SELECT count(*) FROM seen_questions)`
		return must(pgx.CollectOneRow(must(l.sql.Query(ctx, count)), pgx.RowTo[int]))
	}
	if got := rows(); got != 10 {
		t.Fatalf("the two left %d rows, want 10", got)
	}
	later := l.now().Add(time.Hour)
	l.clock = func() time.Time { return later }
	if erased, cleared := l.ErasePlayer(ctx, player), l.ClearGuests(ctx, time.Minute); erased != nil || cleared != nil || rows() != 0 {
		t.Errorf("%d rows are left: %v, %v", rows(), erased, cleared)
	}
}
