package main

import (
	"context"
	"fmt"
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

// fanOutSpeed sends a top-10 board to a crowd, and then has each baseline send
// the very same messages to another.
func (l *league) fanOutSpeed(ctx context.Context, subscribers, updates int) error {
	ours, err := deliver(ctx, l.node, l.key, subscribers, updates, subscription(topTen), func(c *conn, _ int) error { return l.championWins(c) })
	if err != nil {
		return err
	}
	replay := func(command string, h handshake) (fanOut, error) {
		server, err := startSelf(ctx, command)
		if err != nil {
			return fanOut{}, err
		}
		defer server.stop()
		return deliver(ctx, server, "", subscribers, updates, h, func(c *conn, update int) error {
			_, err := c.post(ours.messages[update])
			return err
		})
	}
	bare, err := replay("broadcast", handshake{})
	if err != nil {
		return err
	}
	peer, err := replay("centrifuge", handshake{hello: []string{`{"id":1,"connect":{}}`}})
	if err != nil {
		return err
	}

	headline(fmt.Sprintf("top 10 to %d subscribers: CPU against gorilla", subscribers), ours.micros(0)/bare.micros(0), "×", atMost(1.25))
	detail("Pitboard", "%v", ours.sample)
	detail("gorilla", "%v", bare.sample)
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
