package boards_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

// walk pages through the pilots' board from one end, and returns all rows best first.
func (l *league) walk(forward bool, size int) (all []string) {
	l.t.Helper()
	count, from, end, more := "first", "after", "endCursor", "hasNextPage"
	if !forward {
		count, from, end, more = "last", "before", "startCursor", "hasPreviousPage"
	}
	for cursor := "null"; ; {
		page := l.read(pilots, fmt.Sprintf(`entries(%s: %d, %s: %s) { nodes { rank pseudonym } pageInfo { %s %s } }`, count, size, from, cursor, end, more))
		if found := strings.Split(listing(page), ", "); forward {
			all = append(all, found...)
		} else {
			all = append(found, all...)
		}
		if !page.Get("entries.pageInfo." + more).Bool() {
			return all
		}
		cursor = fmt.Sprintf("%q", page.Get("entries.pageInfo."+end))
	}
}

func TestEqualScoresShareOneRankEverywhere(t *testing.T) {
	l := start(t)
	players, want := []player{{n: 251, rating: 1600}, {n: 252, rating: 1400}}, []string{"1 P251"}
	for n := 250; n >= 1; n-- {
		players, want = append(players, player{n: n, rating: 1500}), append(want, "2 "+name(n))
	}
	want = append(want, "252 P252")
	l.seed(players...)

	for _, forward := range []bool{true, false} {
		if got := l.walk(forward, 100); !slices.Equal(got, want) {
			t.Errorf("forward %v: got %v", forward, got)
		}
	}
	got := l.read(pilots, fmt.Sprintf(`entry(player: %[1]q) { rank grade } around(player: %[1]q, radius: 1) { rank pseudonym }`, id(1)))
	equal(t, "entry", got.Get("entry").String(), `{"grade":"C6","rank":2}`)
	equal(t, "around", rows(got.Get("around"), "rank", "pseudonym"), "2 P002, 2 P001, 252 P252")
	equal(t, "the profile", l.profile(1, `pilot { rank grade }`).Get("pilot").String(), `{"grade":"C6","rank":2}`)
}

func TestPagingBackGivesTheRowsAndRanksOfPagingForward(t *testing.T) {
	l := start(t)
	var players []player
	for n := 1; n <= 50; n++ {
		players = append(players, player{n: n, rating: float64(1400 + n%9)})
	}
	l.seed(players...)

	want := strings.Split(listing(l.read(pilots, top)), ", ")
	for _, forward := range []bool{true, false} {
		if got := l.walk(forward, 7); len(got) != 50 || !slices.Equal(got, want) {
			t.Errorf("forward %v: got %v, want %v", forward, got, want)
		}
	}
}

func TestAroundHoldsThePlayerAndTrueNeighborsAtBothEnds(t *testing.T) {
	const size = 9
	l := start(t)
	l.seed(ladder(size)...)

	for _, rank := range []int{1, 2, size - 1, size} {
		for radius := range 4 {
			var want []string
			for n := max(1, rank-radius); n <= min(size, rank+radius); n++ {
				want = append(want, fmt.Sprint(n, " ", name(n)))
			}
			got := l.read(pilots, fmt.Sprintf(`around(player: %q, radius: %d) { rank pseudonym }`, id(rank), radius))
			equal(t, fmt.Sprint("rank ", rank, ", radius ", radius), rows(got.Get("around"), "rank", "pseudonym"), strings.Join(want, ", "))
		}
	}
}

func TestRatingsABillionthApartRankApart(t *testing.T) {
	l := start(t)
	l.seed(player{n: 1, rating: 1500.000000002}, player{n: 2, rating: 1500.000000001}, player{n: 3, rating: 1500})

	got := l.read(pilots, `entries { nodes { rank pseudonym score } }`).Get("entries.nodes")
	equal(t, "the board", rows(got, "rank", "pseudonym", "score"), "1 P001 1500.000000002, 2 P002 1500.000000001, 3 P003 1500")
	equal(t, "the profile's rank", l.profile(2, `pilot { rank }`).Get("pilot.rank").Int(), 2)
}

func TestAGainOfZeroOrLessIsRankedLikeAnyOther(t *testing.T) {
	l := start(t)
	l.seed(player{n: 1, quiz: l.answered(1250, 12)}, player{n: 2, quiz: l.answered(1750, 0)},
		player{n: 3, quiz: l.answered(1500, -0.5)}, player{n: 4, quiz: l.answered(2100, -50)})

	got := l.read(gainers, fmt.Sprintf(`entries { nodes { rank score tier grade } } entry(player: %q) { rank percentile } distribution { from to count }`, id(2)))
	equal(t, "the board", rows(got.Get("entries.nodes"), "rank", "score", "tier", "grade"),
		"1 12 ROOKIE null, 2 0 PRO null, 3 -0.5 GENTLEMAN_DRIVER null, 4 -50 GRAND_MASTER null")
	equal(t, "the entry", got.Get("entry").String(), `{"percentile":50,"rank":2}`)
	equal(t, "the bands", rows(got.Get("distribution"), "from", "to", "count"), "-50 0 2, 0 50 2")
}

func TestAClubIsOneBoardHoweverItIsTyped(t *testing.T) {
	l := start(t)
	l.seed(player{n: 1, rating: 1500, club: "Écurie {*}: 1"}, player{n: 2, rating: 1400, club: "ÉCURIE {*}: 1"}, player{n: 3, rating: 1600, club: "Écurie"})

	got := l.read(pilotsBy("club", "  écurie {*}: 1 "), `entries { nodes { rank club } }`)
	equal(t, "the club", rows(got.Get("entries.nodes"), "rank", "club"), "1 Écurie {*}: 1, 2 ÉCURIE {*}: 1")
	equal(t, "a club of nobody", l.read(pilotsBy("club", "*"), `size `+top).String(), `{"entries":{"nodes":[]},"size":0}`)
	l.agrees(3)
}

func TestGradeSharesCountEarnedGradesOnTheBoard(t *testing.T) {
	l := start(t)
	shares := func() string { return rows(l.Must(`{ grades { share } }`, nil).Get("grades"), "share") }
	equal(t, "an empty board", shares(), "null, null, null, null, null, null")

	l.seed(ladder(5)...)
	l.seed(player{n: 1, rating: 1750, grade: racing.C4}, player{n: 2, rating: 1500, hidden: true})
	equal(t, "the shares", shares(), "0, 0.75, 0, 0.25, 0, 0")
}

func TestABadReadIsRefusedByField(t *testing.T) {
	l := start(t)
	l.seed(player{n: 1, rating: 1000, country: "FR"}, player{n: 2, rating: 1999})
	french := l.read(pilotsBy("country", "FR"), `entries { edges { cursor } }`).Get("entries.edges.0.cursor")
	among := func(n int) string {
		return fmt.Sprintf(`among(players: %q) { rank }`, slices.Repeat([]string{id(1)}, n))
	}
	refused := func(code, field string, board vars, selection string) {
		t.Helper()
		l.Refused(code, field, boardQuery(selection), vars{"board": board})
	}

	l.read(pilots, `entries(last: 100) { nodes { rank } } around(player: "nobody", radius: 50) { rank } distribution(width: 1) { count } `+among(500))
	refused("LIMIT_EXCEEDED", "first", pilots, `entries(first: 101) { nodes { rank } }`)
	refused("LIMIT_EXCEEDED", "last", pilots, `entries(last: 101) { nodes { rank } }`)
	refused("LIMIT_EXCEEDED", "radius", pilots, `around(player: "nobody", radius: 51) { rank }`)
	refused("LIMIT_EXCEEDED", "players", pilots, among(501))
	l.seed(player{n: 2, rating: 2000})
	refused("LIMIT_EXCEEDED", "width", pilots, `distribution(width: 1) { count }`)

	refused("BAD_USER_INPUT", "first", pilots, `entries(first: -1) { nodes { rank } }`)
	refused("BAD_USER_INPUT", "last", pilots, `entries(first: 1, last: 1) { nodes { rank } }`)
	refused("BAD_USER_INPUT", "radius", pilots, `around(player: "nobody", radius: -1) { rank }`)
	refused("BAD_USER_INPUT", "width", pilots, `distribution(width: 0) { count }`)
	refused("BAD_USER_INPUT", "before", pilots, `entries(before: "") { nodes { rank } }`)
	refused("BAD_USER_INPUT", "board.division", pilotsBy("division", "T0"), `size`)
	refused("BAD_USER_INPUT", "board.club", vars{"kind": "PILOTS", "country": "FR", "club": "Bleue"}, `size`)

	afterFrench := fmt.Sprintf(`entries(after: %q) { nodes { rank } }`, french)
	l.read(pilotsBy("country", "FR"), afterFrench)
	refused("BAD_USER_INPUT", "after", pilots, afterFrench)
	l.Clock.Advance(56 * apitest.Day)
	refused("BAD_USER_INPUT", "after", pilotsBy("country", "FR"), afterFrench)
}

func TestTheWidestBandStillFitsAnInt(t *testing.T) {
	l := start(t)
	l.seed(player{n: 1, quiz: l.answered(1500, 5)}, player{n: 2, quiz: l.answered(1500, -5)})

	got := l.read(gainers, `distribution(width: 2147483647) { from to count }`).Get("distribution")
	equal(t, "the bands", rows(got, "from", "to", "count"), "-2147483647 0 1, 0 2147483647 1")
}
