package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"sync"

	"github.com/gorilla/websocket"
)

const (
	// topRaces is how many races a second are among the best hundred pilots, besides the steady ones.
	topRaces = 10

	topChanges = "subscription { boardChanges(board: {kind: PILOTS}) { reset size rows { " + sixFields + " } gone } }"
)

var playerIDs = regexp.MustCompile(`"playerId":"(\w+)"`)

// deltaBytes compares what two subscribers to a busy top 100 are sent: one whole results, and the other differences.
func (l *league) deltaBytes(ctx context.Context) error {
	top, err := l.readOnce(ctx, reads["top"])
	if err != nil {
		return err
	}
	rivals := playerIDs.FindAllStringSubmatch(top, -1)[1:] // The champion is left as it is.

	var whole, deltas traffic
	for query, t := range map[string]*traffic{topQuery(100): &whole, topChanges: &deltas} {
		if t.socket, err = subscription(query).open(ctx, l.node.url); err != nil {
			return err
		}
		defer t.socket.Close()
		t.reading.Go(t.read)
	}
	_, err = l.amidRaces(ctx, func() error {
		_, err := paced(ctx, l.node.url, l.key, topRaces, func(c *conn) error {
			return l.record(c, race{pilots: field(func() string { return rivals[rand.N(len(rivals))][1] })})
		}, func() error { return sleep(ctx, l.probeTime()) })
		return err
	})
	if err := errors.Join(err, whole.stop(), deltas.stop()); err != nil {
		return err
	}
	headline("bytes to follow a busy top 100, whole ÷ deltas", float64(whole.bytes)/float64(deltas.bytes), "×", atLeast(10))
	detail("whole", "%d bytes in %d messages", whole.bytes, whole.messages)
	detail("deltas", "%d bytes in %d messages", deltas.bytes, deltas.messages)
	return nil
}

// traffic counts what a subscriber is sent, its first message included.
type traffic struct {
	socket          *websocket.Conn
	reading         sync.WaitGroup
	bytes, messages int
	err             error
}

func (t *traffic) read() {
	for t.err == nil {
		_, message, err := t.socket.ReadMessage()
		if err != nil {
			return
		}
		if !bytes.Contains(message, []byte(`"payload":{"data":`)) {
			t.err = fmt.Errorf("expected data in %.300s", message)
		}
		t.bytes, t.messages = t.bytes+len(message), t.messages+1
	}
}

func (t *traffic) stop() error {
	_ = t.socket.Close()
	t.reading.Wait()
	return t.err
}
