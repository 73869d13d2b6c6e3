package quiz_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain/quiz"
)

func TestMarqueIDIgnoresCaseAccentsAndPunctuation(t *testing.T) {
	for name, want := range map[string]string{
		"(Alfa  Romeo)": "alfa-romeo", "CITROËN": "citroen", "Citroe\u0308n": "citroen", "Škoda": "skoda",
		"Mercedes–Benz": "mercedes-benz", "ＢＭＷ": "bmw", "Лада": "лада", "マツダ": "マツダ", "?!": "",
	} {
		if got := quiz.MarqueID(name); got != want {
			t.Errorf("%q has the id %q, want %q", name, got, want)
		}
	}
}

func TestMarqueIDIsItsOwnID(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := quiz.MarqueID(rapid.String().Draw(t, "name"))
		if again := quiz.MarqueID(id); again != id {
			t.Fatalf("%q becomes %q", id, again)
		}
	})
}

func TestMarqueOpensAt150VerifiedQuestions(t *testing.T) {
	if rules.MarqueOpen(quiz.Marque{VerifiedQuestions: 149}) || !rules.MarqueOpen(quiz.Marque{VerifiedQuestions: 150}) {
		t.Error("want it closed at 149 and open at 150")
	}
}
