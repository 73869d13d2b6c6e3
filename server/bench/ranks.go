package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
)

const (
	// followers is the number of subscribers who each watch their own rank. They
	// go two to a socket, since many machines allow no more than 20,000 open files.
	followers          = 20_000
	followersPerSocket = 2

	ownRank = "subscription ($id: ID!) { board(board: {kind: PILOTS}) { size entry(player: $id) { score rank } } }"
)

// ownRanks times two waits of the followers: for a result of their own, and for a
// change of someone else's, which all of them must be told.
func (l *league) ownRanks(ctx context.Context, n int) error {
	pilots := l.pilots[1:min(1+n, l.reserved())]
	sockets := slices.Collect(slices.Chunk(pilots, followersPerSocket))
	c, err := gather(ctx, len(sockets), 1, func(i int) (string, handshake) {
		h := subscription()
		for _, pilot := range sockets[i] {
			h.add(ownRank, `"id":"`+pilot+`"`)
		}
		return l.node.url, h
	})
	if err != nil {
		return err
	}
	defer c.disperse()
	if _, _, err := c.await(ctx, len(pilots), func() error { return nil }); err != nil {
		return err
	}

	own, err := l.probe(ctx, c, fieldSize, l.probeTime(), func(game *conn) error {
		return l.record(game, race{pilots: field(func() string { return pilots[rand.N(len(pilots))] })})
	})
	if err != nil {
		return err
	}
	reportWaits(fmt.Sprintf("%d own ranks, a result of one's own: p99", len(pilots)), own)

	excluded := false
	others, err := l.probe(ctx, c, len(pilots), l.probeTime(), func(game *conn) error {
		excluded = !excluded
		return l.excludeChampion(game, excluded)
	})
	if err != nil {
		return err
	}
	reportWaits("the same, the leader leaving or returning: p99", others)
	return l.restoreChampion(ctx)
}

func (l *league) excludeChampion(c *conn, excluded bool) error {
	return c.ask(fmt.Appendf(nil, `{"query":"mutation { setExcluded(player: \"%s\", excluded: %t) { __typename } }"}`, l.pilots[0], excluded), "Payload", 1, 1)
}

// restoreChampion leaves the champion on the board, for the next case.
func (l *league) restoreChampion(ctx context.Context) error {
	game, err := dial(ctx, l.node.url, l.key, 1)
	if err != nil {
		return err
	}
	defer game.close()
	if err := l.excludeChampion(game[0], false); err != nil {
		return err
	}
	return l.drained(ctx)
}

func reportWaits(title string, s sample) {
	headline(title, millis(s.took.percentile(99)), "ms", atMost(1000))
	detail("Pitboard", "%d changes; %v", s.count, s.took)
	detail("cores", "node %.2f, Redis %.2f", s.cpu[0].Seconds()/s.elapsed.Seconds(), s.cpu[2].Seconds()/s.elapsed.Seconds())
}
