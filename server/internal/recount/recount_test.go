package recount

import (
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var entries = rapid.Custom(func(t *rapid.T) Entry {
	return Entry{
		Player: domain.PlayerID(rapid.Int64().Draw(t, "player")), Struck: rapid.Bool().Draw(t, "struck"),
		Creature: strings.ReplaceAll(rapid.String().Draw(t, "creature"), "\x00", ""), Card: rapid.Ptr(rapid.Float64(), true).Draw(t, "card"),
		Result: racing.Result{Status: rapid.SampledFrom(statuses).Draw(t, "status"), Position: rapid.Int32Min(0).Draw(t, "position")},
	}
})

func TestAPackedSheetUnpacksToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := Sheet{
			Race: "race", At: time.UnixMicro(rapid.Int64Range(-6e15, 6e15).Draw(t, "at")).UTC(), Division: racing.Division(rapid.Int8Range(0, 5).Draw(t, "division")),
			Paid: rapid.Bool().Draw(t, "paid"), Voided: rapid.Bool().Draw(t, "voided"), Entries: rapid.SliceOfN(entries, 1, 6).Draw(t, "entries"),
		}
		packed := want.Pack()
		if got, err := Unpack("race", packed); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
		if _, err := Unpack("race", packed[:len(packed)-1]); err == nil {
			t.Fatal("a sheet that was cut short was read")
		}
	})
}

func TestRacesAreMovedOnlyAsFarAsTheirOrderNeeds(t *testing.T) {
	got := InOrder([]string{"a", "b", "c", "d", "e"}, map[string][]string{"b": {"d"}, "d": {"c"}, "e": {"a"}})
	if want := []string{"a", "c", "d", "b", "e"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// The expected ratings come from the manual's formula, written out here.
func TestAVoidedAnswerIsLeftOutAndTheOthersMeetTheDifficultiesOfTheirDay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rules := domain.DefaultRules()
		rules.Quiz.ProvisionalAnswers = 3
		var player domain.Player
		var rounds []*domain.Round
		want, counted := 1500.0, 0
		for r := range rapid.IntRange(1, 5).Draw(t, "rounds") {
			var results []quiz.Result
			difficulties := map[string]quiz.Difficulty{}
			for a := range 3 {
				id, logits, correct := fmt.Sprint(r, a), rapid.Float64Range(-2, 2).Draw(t, "difficulty"), rapid.Bool().Draw(t, "correct")
				difficulties[id] = quiz.Difficulty{Logits: logits}
				results = append(results, quiz.Result{Question: quiz.Question{ID: id, Verified: true, Marque: "saab", Options: make([]string, 4)}, Correct: correct})
				if id != "0 1" {
					expected := 0.25 + 0.75/(1+math.Exp(logits-(want-1500)/173.72))
					want += 173.72 * max(0.05, 1/(1+0.1*float64(counted))) * (map[bool]float64{true: 1}[correct] - expected)
					counted++
				}
			}
			// Rounds that are dated ever earlier are still rated as they arrive.
			round := &domain.Round{Round: rules.Quiz.Record(quiz.Practice, results, time.Date(2026, time.May, 20-r, 0, 0, 0, 0, time.UTC))}
			rules.RateRound(&player, round, difficulties)
			rounds = append(rounds, round)
		}

		counter := Quiz{Rules: func(int32) *quiz.Rules { return &rules.Quiz }}
		was := counter.Progress(rounds)
		Void(rounds[0], "0 1", 7)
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

		Restore(rounds[0], 7)
		if restored := Shift(&rules.Quiz, voided, is, counter.Progress(rounds)); !reflect.DeepEqual(restored, player.Quiz) {
			t.Fatalf("a revert gives %+v, want %+v", restored, player.Quiz)
		}
	})
}
