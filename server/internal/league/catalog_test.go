package league

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"golang.org/x/sync/errgroup"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// naiveBank works everything out afresh from the questions and the showings.
type naiveBank struct {
	questions map[string]domain.QuestionEdit
	shown     map[domain.PlayerID][]string
}

// pool returns the facts of the questions that a request admits, by their ids.
func (n naiveBank) pool(r domain.RoundRequest) map[string]string {
	facts := map[string]string{}
	for id, q := range n.questions {
		if !q.Retired && (q.Verified || !r.Mode.Rated()) && (r.Marque == nil || *r.Marque == q.MarqueName) &&
			(r.Difficulty == nil || *r.Difficulty == q.Estimate) && (r.Chapter == nil || *r.Chapter == q.Chapter) {
			facts[id] = q.Fact
		}
	}
	return facts
}

func (n naiveBank) unseen(player domain.PlayerID, facts []string) int {
	return len(slices.DeleteFunc(distinct(facts), func(fact string) bool {
		return slices.ContainsFunc(n.shown[player], func(id string) bool { return n.questions[id].Fact == fact })
	}))
}

func distinct(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func pick[T any](chance *rand.Rand, from ...T) T { return from[chance.IntN(len(from))] }

func TestDrawsAndUnseenFactsAgreeWithANaiveModelThroughEdits(t *testing.T) {
	t.Parallel()
	for seed, facts := range []int{25, 150, 2000} {
		t.Run(fmt.Sprint(facts, " facts"), func(t *testing.T) {
			l, ctx, chance := openLeague(t), t.Context(), rand.New(rand.NewPCG(uint64(seed), 11))
			players := register(t, l, 2)
			model := naiveBank{map[string]domain.QuestionEdit{}, map[domain.PlayerID][]string{}}
			marques, estimates := []string{"", "lotus", "saab"}, []quiz.Estimate{quiz.Easy, quiz.Medium, quiz.Hard}

			// Two retired questions name the marques, and make the others' numbers run across the end of a block.
			stock(t, l, 2, func(i int, q *domain.QuestionEdit) {
				q.ID, q.MarqueName, q.Retired = marques[i+1], marques[i+1], true
			})
			must(l.sql.Exec(ctx, `UPDATE questions SET number = number + 31950`))

			for step := range 40 {
				edits := each(chance.Perm(150)[:1+chance.IntN(15)], func(i int) domain.QuestionEdit {
					q := domain.QuestionEdit{
						ID: fmt.Sprint("q", i), Prompt: "Which?", Options: []string{"this", "that"}, Fact: fmt.Sprint("f", chance.IntN(facts)),
						MarqueName: pick(chance, marques...), Chapter: pick(chance, "", "one", "two"), Estimate: pick(chance, estimates...),
						Verified: chance.IntN(4) > 0, Retired: chance.IntN(5) == 0,
					}
					model.questions[q.ID] = q
					return q
				})
				must(l.UpsertQuestions(ctx, edits))

				// The first player sees little, and the second nearly all. This is how any release notes a showing.
				for i, player := range players {
					ids := slices.Sorted(maps.Keys(model.questions))
					shown := each(make([]int, 1+12*i), func(int) string { return pick(chance, ids...) })
					must(l.sql.Exec(ctx, `INSERT INTO seen_questions SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING`, player, shown))
					model.shown[player] = append(model.shown[player], shown...)
				}

				var pools []domain.FactPool
				var want []int32
				for _, player := range players {
					for _, marque := range []*string{nil, &marques[1], &marques[2]} {
						practice := domain.RoundRequest{Mode: quiz.Practice, Marque: marque}
						pools = append(pools, domain.FactPool{Player: player, Marque: l.rules.Pool(practice).Marque})
						want = append(want, int32(model.unseen(player, slices.Collect(maps.Values(model.pool(practice))))))
					}
					marque := pick(chance, nil, &marques[1], &marques[2])
					model.checkDraw(t, l, player, domain.RoundRequest{Mode: pick(chance, quiz.Practice, quiz.Extended), Marque: marque})
					model.checkDraw(t, l, player, pick(chance,
						domain.RoundRequest{Mode: quiz.Relaxed, Marque: marque},
						domain.RoundRequest{Mode: quiz.Custom, Marque: marque, Difficulty: new(pick(chance, estimates...))},
						domain.RoundRequest{Mode: quiz.RoadBook, Chapter: new("one")},
					))
				}
				if got := must(l.UnseenFacts(ctx, pools)); !slices.Equal(got, want) {
					t.Fatalf("step %d: %v have %v unseen facts, want %v", step, pools, got, want)
				}
			}
		})
	}
}

// checkDraw starts a round, which must be as long as its pool allows, hold no twins, and ask unseen facts first if it is rated.
func (n naiveBank) checkDraw(t *testing.T, l testLeague, player domain.PlayerID, request domain.RoundRequest) {
	t.Helper()
	pool := n.pool(request)
	all := distinct(slices.Collect(maps.Values(pool)))
	round, err := l.StartRound(t.Context(), player, request)
	if (err != nil) != (len(all) == 0) {
		t.Fatalf("%+v has %d facts, and gives the error %v", l.rules.Pool(request), len(all), err)
	}
	drawn := each(round.Unshown, func(id string) string { return pool[id] })
	length := min(len(all), l.rules.Pool(request).Length)
	if len(drawn) != length || len(distinct(drawn)) != length || slices.Contains(drawn, "") {
		t.Fatalf("%+v drew the facts %q, want %d of %v", l.rules.Pool(request), drawn, length, all)
	}
	if fresh := min(length, n.unseen(player, all)); request.Mode.Rated() && n.unseen(player, drawn[:fresh]) != fresh {
		t.Fatalf("%+v drew the facts %v, of which the first %d should be unseen", l.rules.Pool(request), drawn, fresh)
	}
}

func TestEveryUnseenFactHasTheSameChanceAndItsTwinsShareIt(t *testing.T) {
	t.Parallel()
	// q0 to q199 are facts of their own, and q200 to q203 are twins. The first hundred have been seen.
	listings := make([]postgres.Listing, 204)
	var seen []int32
	for i := range listings {
		listings[i] = postgres.Listing{Number: i, ID: fmt.Sprint("q", i), Fact: fmt.Sprint(min(i, 200)), Verified: true}
		if i < 100 {
			seen = append(seen, int32(i))
		}
	}
	bank, chance, first := newCatalog(postgres.Edition{}, listings), rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range 101 * 400 {
		first[bank.draw(domain.Pool{Mode: quiz.Practice, Length: 2}, bank.withTwins(setOf(seen)), chance)[0]]++
	}
	for i, q := range listings {
		want := []int{0, 400, 100}[i/100]
		if got := first[q.ID]; got < want*6/10 || got > want*14/10 {
			t.Errorf("%s came first %d times, want about %d", q.ID, got, want)
		}
	}
}

func TestEditsLeaveNoGapsInTheNumbersAndAnswersLeaveTheEdition(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 20, asWritten)
	stock(t, l, 30, asWritten)
	if last := must(pgx.CollectOneRow(must(l.sql.Query(ctx, `SELECT max(number) FROM questions`)), pgx.RowTo[int])); last != 29 {
		t.Errorf("the last of 30 questions has the number %d", last)
	}
	before := must(l.Edition(ctx))
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		tx.SaveDifficulties(ctx, map[string]quiz.Difficulty{"q0": {Logits: 1, Weight: 1}})
		return nil
	})
	if err != nil || must(l.Edition(ctx)) != before {
		t.Errorf("a new difficulty made a new edition, or failed: %v", err)
	}
}

func TestErasingAPlayerErasesTheirSeenBlocksAndNoOthers(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	stock(t, l, 10, asWritten)
	ids := register(t, l, 2)
	see(t, l, ids[0], 3)
	see(t, l, ids[1], 3)
	err := l.ErasePlayer(ctx, ids[0])
	left := must(pgx.CollectRows(must(l.sql.Query(ctx, `SELECT player FROM seen_blocks`)), pgx.RowTo[domain.PlayerID]))
	if err != nil || !slices.Equal(left, ids[1:]) {
		t.Errorf("blocks of %v are left, want those of %v: %v", left, ids[1:], err)
	}
}

func TestACrowdLargerThanThePoolDrawsAndCountsWhileTheBankGrows(t *testing.T) {
	t.Parallel()
	l, ctx := openLeague(t), t.Context()
	players := register(t, l, 3*l.store.PoolSize())
	for size := int32(10); size < 15; size++ {
		stock(t, l, int(size), asWritten)
		var crowd errgroup.Group
		for _, player := range players {
			crowd.Go(func() error {
				if unseen, err := l.UnseenFacts(ctx, []domain.FactPool{{Player: player}}); err != nil || unseen[0] != size {
					return fmt.Errorf("%v facts are unseen, want %d: %w", unseen, size, err)
				}
				return nil
			})
			crowd.Go(func() error {
				if round, err := l.StartRound(ctx, player, domain.RoundRequest{Mode: quiz.Extended}); err != nil || len(round.Unshown) != int(size) {
					return fmt.Errorf("drew %v, want all %d: %w", round.Unshown, size, err)
				}
				return nil
			})
		}
		if err := crowd.Wait(); err != nil {
			t.Fatal(err)
		}
	}
}
