package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

const topTenRows = 10

var topTen = topQuery(topTenRows)

func topQuery(rows int) string {
	return fmt.Sprintf("subscription { board(board: {kind: PILOTS}) { entries(first: %d) { nodes { %s } } } }", rows, sixFields)
}

// championWins records a race that moves the board's first score.
func (l *league) championWins(c *conn) error {
	r := l.anyRace(false)
	r.pilots[0] = l.pilots[0]
	return l.record(c, r)
}

// A fanOut is what one server spent on a crowd.
type fanOut struct {
	sample

	// idleBytes is the growth in resident memory for each subscriber, before any update.
	idleBytes float64
	// messages are the updates as a subscriber got them.
	messages [][]byte
}

// A fanOutRound is Pitboard's turn, and those of its two baselines.
type fanOutRound struct{ ours, bare, peer fanOut }

func (r fanOutRound) ratio() float64 { return r.ours.micros(0) / r.bare.micros(0) }

// fanOutOnce sends a top-10 board to a crowd, and then has each baseline send the very
// same messages to another. Each server is a new one, so that its memory is the crowd's alone.
func (l *league) fanOutOnce(ctx context.Context, subscribers, updates int) (r fanOutRound, err error) {
	err = l.serving(ctx, "fanout", func() (err error) {
		r.ours, err = deliver(ctx, l.node, l.key, subscribers, updates, subscription(topTen), func(c *conn, _ int) error { return l.championWins(c) })
		return err
	})
	if err != nil {
		return r, err
	}
	replay := func(command string, h handshake) (fanOut, error) {
		server, err := startSelf(ctx, command)
		if err != nil {
			return fanOut{}, err
		}
		defer server.stop()
		return deliver(ctx, server, "", subscribers, updates, h, func(c *conn, update int) error {
			_, err := c.post(r.ours.messages[update])
			return err
		})
	}
	if r.bare, err = replay("broadcast", handshake{}); err != nil {
		return r, err
	}
	r.peer, err = replay("centrifuge", handshake{hello: []string{`{"id":1,"connect":{}}`}})
	return r, err
}

func (l *league) fanOutSpeed(ctx context.Context, subscribers, updates int) (err error) {
	rounds := make([]fanOutRound, max(1, l.Rounds))
	for i := range rounds {
		if rounds[i], err = l.fanOutOnce(ctx, subscribers, updates); err != nil {
			return err
		}
	}
	slices.SortFunc(rounds, func(a, b fanOutRound) int { return cmp.Compare(a.ratio(), b.ratio()) })
	median := rounds[len(rounds)/2]
	ours, bare, peer := median.ours, median.bare, median.peer

	headline(fmt.Sprintf("top 10 to %d subscribers: CPU against gorilla", subscribers), median.ratio(), "×", atMost(1.25))
	detail("Pitboard", "%v", ours.sample)
	detail("gorilla", "%v", bare.sample)
	detail("rounds", "%.2f to %.2f", rounds[0].ratio(), rounds[len(rounds)-1].ratio())
	headline("the same against Centrifuge", ours.micros(0)/peer.micros(0), "×", atMost(1))
	detail("Centrifuge", "%v", peer.sample)
	headline("memory for an idle subscriber", ours.idleBytes/1000, "KB", atMost(40))
	detail("gorilla", "%.0f KB", bare.idleBytes/1000)
	detail("Centrifuge", "%.0f KB", peer.idleBytes/1000)
	return nil
}

// deliver causes updates one at a time, each when the whole crowd has the last.
// The sample counts deliveries.
func deliver(ctx context.Context, server *process, token string, subscribers, updates int, h handshake, cause func(c *conn, update int) error) (f fanOut, err error) {
	empty, err := server.resident()
	if err != nil {
		return f, err
	}
	c, err := gather(ctx, subscribers, topTenRows, func(int) (string, handshake) { return server.url, h })
	if err != nil {
		return f, err
	}
	defer c.disperse()
	if h.subscribe != nil {
		if err := c.catchUp(ctx); err != nil {
			return f, err
		}
	}
	full, err := server.resident()
	if err != nil {
		return f, err
	}
	f.idleBytes = float64(full-empty) / float64(subscribers)

	publisher, err := dial(ctx, server.url, token, 1)
	if err != nil {
		return f, err
	}
	defer publisher.close()
	f.sample, err = measure([]int{server.pid()}, func(s *sample) error {
		for update := range updates {
			took, message, err := c.await(ctx, subscribers, func() error { return cause(publisher[0], update) })
			if err != nil {
				return err
			}
			s.took, f.messages = append(s.took, took...), append(f.messages, message)
		}
		return nil
	})
	f.took, f.count = sorted(f.took), len(f.took)
	return f, err
}
