package league

import (
	"fmt"
	"slices"
	"testing"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
)

func TestDrawReachesEveryUnseenQuestionOfALargeBankAndNoOther(t *testing.T) {
	t.Parallel()
	l := openLeague(t)
	stock(t, l, 400, asWritten)
	player := register(t, l, 1)[0]
	see(t, l, player, 100)

	drawn := map[string]bool{}
	for range 240 { // Each question is expected 20 times.
		for _, id := range must(l.StartRound(t.Context(), player, domain.RoundRequest{Mode: quiz.Extended})).Unshown {
			drawn[id] = true
		}
	}
	for i := range 400 {
		if got := drawn[fmt.Sprint("q", i)]; got != (i >= 100) {
			t.Errorf("q%d drawn: %v", i, got)
		}
	}
}

func TestDrawFindsRareFactsAmongManyTwins(t *testing.T) {
	t.Parallel()
	l := openLeague(t)
	stock(t, l, 300, func(i int, q *domain.QuestionEdit) { q.Fact = fmt.Sprint(min(i, 9)) })
	round := must(l.StartRound(t.Context(), register(t, l, 1)[0], domain.RoundRequest{Mode: quiz.Practice}))
	if len(round.Unshown) != 10 || !slices.Contains(round.Unshown, "q0") {
		t.Errorf("drew %v, want one question for each of ten facts", round.Unshown)
	}
}

// BenchmarkStartRound sets a large bank beside a small one. The player has seen a tenth of each.
func BenchmarkStartRound(b *testing.B) {
	for _, size := range []int{1_000, 100_000} {
		l := openLeague(b)
		stock(b, l, size, func(i int, q *domain.QuestionEdit) {
			q.MarqueName, q.Chapter = fmt.Sprint("marque ", i%(size/200)), fmt.Sprint(i%(size/20))
		})
		player := register(b, l, 1)[0]
		see(b, l, player, size/10)

		for name, request := range map[string]domain.RoundRequest{
			"practice": {Mode: quiz.Practice},
			"marque":   {Mode: quiz.Practice, Marque: new("marque 3")},
			"chapter":  {Mode: quiz.RoadBook, Chapter: new("3")},
		} {
			b.Run(fmt.Sprintf("%s/questions=%d", name, size), func(b *testing.B) {
				for b.Loop() {
					must(l.StartRound(b.Context(), player, request))
				}
			})
		}
		b.Run(fmt.Sprintf("unseenFacts/questions=%d", size), func(b *testing.B) {
			for b.Loop() {
				must(l.UnseenFacts(b.Context(), []domain.FactPool{{Player: player}}))
			}
		})
	}
}
