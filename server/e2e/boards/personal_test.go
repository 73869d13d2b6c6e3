package boards_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// stirred is how many pilots [league.stir] moves.
const stirred = 12

// stir changes a few pilots at random. Their ratings often tie, and some have no country or are hidden.
func (l *league) stir(random *rand.Rand) {
	l.t.Helper()
	var changed []player
	for _, i := range random.Perm(stirred)[:1+random.IntN(4)] {
		changed = append(changed, player{
			n: i + 1, rating: float64(1500 + 10*random.IntN(5)), country: []string{"FR", "FR", ""}[random.IntN(3)],
			club: []string{"", `"Écurie" <b>\ 車`}[random.IntN(2)], hidden: random.IntN(5) == 0,
		})
	}
	l.seed(changed...)
}

// Subscriptions that differ only in their player share one execution, and a query never does.
func TestEachPersonalSubscriberIsSentWhatAQueryOfTheirOwnGives(t *testing.T) {
	l := start(t)
	l.seed(ladder(stirred)...)
	const row = `{ __typename rank score percentile playerId name: pseudonym country club grade tier }`
	selections := []string{
		`entry(player: $id) ` + row,
		`size near: around(player: $id, radius: 2) ` + row + ` entries(first: 1) { nodes { pseudonym } } entry(player: $id) { rank }`,
		`around(player: $id, radius: null) { rank } rival: entry(player: "` + id(1) + `") { rank }`,
		`entry(player: $id) { rank player { pseudonym } }`,
	}
	type follower struct {
		*apitest.Subscription
		document string
		vars     vars
		last     string
	}
	var followers []*follower
	for _, selection := range selections {
		for _, board := range []vars{pilots, pilotsBy("country", "FR")} {
			for _, who := range []string{id(1), id(2), id(3), "nobody", ""} {
				f := &follower{document: `($board: BoardInput!, $id: ID!) { board(board: $board) { ` + selection + ` } }`, vars: vars{"board": board, "id": who}}
				f.Subscription = l.Anonymous().Subscribe("subscription"+f.document, f.vars)
				followers = append(followers, f)
			}
		}
	}

	random := rand.New(rand.NewPCG(1, 2))
	for step := range 8 {
		for _, f := range followers {
			want := l.Anonymous().Must(fmt.Sprint("query Step", step, f.document), f.vars).String()
			if f.last != want {
				f.last = f.Until(func(v apitest.Value) bool { return v.String() == want }).String()
			}
		}
		l.stir(random)
	}
}

func TestPersonalSubscribersShareAnErrorAndAClosedBoard(t *testing.T) {
	l := start(t)
	l.seed(ladder(2)...)
	const query = `subscription($board: BoardInput!, $id: ID!, $radius: Int) { board(board: $board) { entry(player: $id) { rank } around(player: $id, radius: $radius) { rank } } }`
	for n := 1; n <= 2; n++ {
		closed := l.Anonymous().Subscribe(query, vars{"board": vars{"kind": "QUIZ", "marque": "unknown"}, "id": id(n)})
		equal(t, "a closed board", closed.Next().String(), `{"board":{"around":[],"entry":null}}`)
		tooWide := l.Anonymous().Subscribe(query, vars{"board": pilots, "id": id(n), "radius": 51})
		equal(t, "too wide a radius", tooWide.NextResponse().Code(), "LIMIT_EXCEEDED")
	}
}
