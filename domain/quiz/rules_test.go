package quiz_test

import (
	"math"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/domain/quiz"
)

func TestValidateNamesTheKeyAtFault(t *testing.T) {
	if err := quiz.DefaultRules().Validate(); err != nil {
		t.Fatalf("the defaults are refused: %v", err)
	}
	for key, spoil := range map[string]func(*quiz.Rules){
		"quiz.scale":                          func(r *quiz.Rules) { r.Scale = 0 },
		"quiz.start_rating":                   func(r *quiz.Rules) { r.StartRating = math.NaN() },
		"quiz.tiers":                          func(r *quiz.Rules) { r.Tiers.Pro = 1500 },
		"quiz.difficulty: easy":               func(r *quiz.Rules) { r.Difficulty.Hard = math.Inf(1) },
		"quiz.difficulty.full_weight_answers": func(r *quiz.Rules) { r.Difficulty.FullWeightAnswers = 0 },
		"quiz.rounds.extended":                func(r *quiz.Rules) { r.Rounds.Extended = 201 },
		"quiz.rounds.idle_limit":              func(r *quiz.Rules) { r.Rounds.IdleLimit = 30 },
		"quiz.fair_play.flags_to_suspend":     func(r *quiz.Rules) { r.FairPlay.FlagsToSuspend = 0 },
	} {
		r := quiz.DefaultRules()
		spoil(&r)
		if err := r.Validate(); err == nil || !strings.Contains(err.Error(), key) {
			t.Errorf("got %v, want an error about %s", err, key)
		}
	}
}
