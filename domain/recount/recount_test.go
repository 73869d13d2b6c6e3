package recount

import (
	"fmt"
	"math"
	"reflect"
	"runtime"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain/internal/fixture"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/play"
	"github.com/pitboard/pitboard/domain/quiz"
)

func TestMain(m *testing.M) { fixture.Main(m) }

// The expected ratings come from the manual's formula, written out here.
func TestAVoidedAnswerIsLeftOutAndTheOthersMeetTheDifficultiesOfTheirDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := domain.DefaultRules()
		rules.Quiz.ProvisionalAnswers = 3
		var player domain.Player
		var rounds []*play.Round
		want, counted := 1500.0, 0
		for r := range rapid.IntRange(1, 5).Draw(t, "rounds") {
			var results []quiz.Result
			difficulties := map[string]quiz.Difficulty{}
			for a := range 3 {
				id, logits, correct := fmt.Sprint(r, a), rapid.Float64Range(-2, 2).Draw(t, "difficulty"), rapid.Bool().Draw(t, "correct")
				difficulties[id] = quiz.Difficulty{Logits: logits}
				results = append(results, quiz.Result{Question: quiz.Question{ID: id, Content: quiz.Content{Verified: true, Marque: "saab", Options: make([]string, 4)}}, Correct: correct})
				if id != "0 1" {
					expected := 0.25 + 0.75/(1+math.Exp(logits-(want-1500)/173.72))
					want += 173.72 * max(0.05, 1/(1+0.1*float64(counted))) * (map[bool]float64{true: 1}[correct] - expected)
					counted++
				}
			}
			// Rounds that are dated ever earlier are still rated as they arrive.
			round := &play.Round{Round: rules.Quiz.Record(quiz.Practice, results, time.Date(2026, time.May, 20-r, 0, 0, 0, 0, time.UTC))}
			play.RateRound(&rules, &player, round, difficulties)
			rounds = append(rounds, round)
		}

		counter := Quiz{Rules: func(int32) *quiz.Rules { return &rules.Quiz }}
		was := counter.Progress(rounds)
		Correction{Number: 7, Kind: VoidQuestion, Question: "0 1"}.ApplyToRound(rounds[0])
		is := counter.Progress(rounds)
		voided := Shift(&rules.Quiz, player.Quiz, was, is)
		for _, got := range []quiz.Rating{voided.Overall, voided.Marques["saab"]} {
			if math.Abs(got.Value-want) > 1e-9 || got.Answers != counted {
				t.Fatalf("got %+v, want %v after %d answers", got, want, counted)
			}
		}
		if (voided.Peak == nil) != (counted < 3) {
			t.Fatalf("after %d answers the peak is %v", counted, voided.Peak)
		}

		Correction{Kind: RevertCorrection, Reverts: 7}.ApplyToRound(rounds[0])
		if restored := Shift(&rules.Quiz, voided, is, counter.Progress(rounds)); !reflect.DeepEqual(restored, player.Quiz) {
			t.Fatalf("a revert gives %+v, want %+v", restored, player.Quiz)
		}
	})
}

func TestARecountOfRoundsInEverNewMarquesTakesMemoryInProportion(t *testing.T) {
	rules := domain.DefaultRules().Quiz
	allocated := func(n int) uint64 {
		rounds := make([]*play.Round, n)
		for i := range rounds {
			question := quiz.Question{Content: quiz.Content{Verified: true, Marque: fmt.Sprint(i), Options: make([]string, 4)}}
			rounds[i] = &play.Round{Round: rules.Record(quiz.Practice, []quiz.Result{{Question: question}}, time.Unix(0, 0))}
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p := Quiz{Rules: func(int32) *quiz.Rules { return &rules }, Assumed: func(string) float64 { return 0 }}.Progress(rounds)
		runtime.ReadMemStats(&after)
		if len(p.Marques) != n {
			t.Errorf("%d rounds rate %d marques", n, len(p.Marques))
		}
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated(150), allocated(1500); many > 20*few {
		t.Errorf("ten times the rounds take %d bytes, against %d", many, few)
	}
}
