package boards_test

import "testing"

// A list that selects only flat fields is written by a shortcut, and one that
// also selects player by gqlgen. Edges never take the shortcut.
func TestFlatRowsReadTheSameWithAndWithoutTheShortcut(t *testing.T) {
	l := start(t)
	l.seed(
		player{n: 1, rating: 1612.3456789012345, country: "FR", club: `"Écurie" <b>\ 車`, quiz: l.answered(1900, -0.00001)},
		player{n: 2, rating: 1500, quiz: l.answered(1400, 25)},
	)
	const fields = `__typename rank score percentile playerId pseudonym country club grade tier
		place: rank rank ... on BoardEntry { name: pseudonym } gone: club @skip(if: true)`
	for _, board := range []vars{pilots, quizzers, gainers} {
		page := l.read(board, `entries { nodes {`+fields+`} edges { node {`+fields+`} } deep: nodes { player { pseudonym } pseudonym } }`).Get("entries")
		equal(t, "rows", len(page.Get("nodes").List()), 2)
		for i, edge := range page.Get("edges").List() {
			equal(t, "a row", page.Get("nodes").List()[i].String(), edge.Get("node").String())
			equal(t, "its player", page.Get("deep").List()[i].Get("player.pseudonym").String(), edge.Get("node.pseudonym").String())
		}
	}
	equal(t, "an empty list", l.read(pilots, `around(player: "nobody") { rank }`).Get("around").String(), "[]")
}
