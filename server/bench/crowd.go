package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// A crowd is many subscribers. Each watches the first score in its messages, and the
// board's size if it is there, and tells the crowd when either moves.
type crowd struct {
	// rows is how many rows every message must hold.
	rows    int
	sockets []*websocket.Conn
	moves   chan move
	readers sync.WaitGroup
}

type move struct {
	at time.Time
	// message is kept only by the first subscriber.
	message []byte
	err     error
}

// A handshake is what a client says before the server's greeting, and after it.
type handshake struct{ hello, subscribe []string }

// subscription returns the handshake of graphql-transport-ws for selections on the pilots' board.
func subscription(selections ...string) handshake {
	h := handshake{hello: []string{`{"type":"connection_init"}`}}
	for _, selection := range selections {
		h.add(selection, "")
	}
	return h
}

func (h *handshake) add(selection, variables string) {
	h.subscribe = append(h.subscribe, fmt.Sprintf(`{"type":"subscribe","id":"%d","payload":{"query":"%s","variables":{%s}}}`, len(h.subscribe), selection, variables))
}

var dialer = websocket.Dialer{
	Subprotocols: []string{"graphql-transport-ws"}, HandshakeTimeout: patience,
	ReadBufferSize: 2 << 10, WriteBufferSize: 512,
}

func (h handshake) open(ctx context.Context, url string) (*websocket.Conn, error) {
	socket, _, err := dialer.DialContext(ctx, "ws"+strings.TrimPrefix(url, "http")+"/graphql", nil) //nolint:bodyclose // gorilla needs no close.
	if err != nil {
		return nil, fmt.Errorf("open a websocket (ulimit -n must exceed the subscribers): %w", err)
	}
	say := func(messages []string) {
		for _, message := range messages {
			_ = socket.WriteMessage(websocket.TextMessage, []byte(message)) // If it fails, so does the next read.
		}
	}
	say(h.hello)
	if _, _, err := socket.ReadMessage(); err != nil {
		_ = socket.Close()
		return nil, err
	}
	say(h.subscribe)
	return socket, nil
}

// gather connects n subscribers, each with the address and handshake that join gives.
func gather(ctx context.Context, n, rows int, join func(i int) (url string, h handshake)) (*crowd, error) {
	c := &crowd{rows: rows, sockets: make([]*websocket.Conn, n), moves: make(chan move, 2*followersPerSocket*n)}
	err := each(ctx, connections, n, func(_, i int) (err error) {
		url, h := join(i)
		if c.sockets[i], err = h.open(ctx, url); err == nil {
			c.readers.Go(func() { c.moves <- move{err: c.listen(i)} })
		}
		return err
	})
	if err != nil {
		c.disperse()
		return nil, err
	}
	return c, nil
}

func (c *crowd) listen(i int) error {
	var message bytes.Buffer
	var mark []byte
	marks := map[string]string{} // by subscription
	for {
		_, reader, err := c.sockets[i].NextReader()
		if err != nil {
			return err
		}
		message.Reset()
		if _, err := message.ReadFrom(reader); err != nil {
			return err
		}
		if bytes.Count(message.Bytes(), []byte(`"rank":`)) != c.rows {
			return fmt.Errorf("expected %d rows in %.300s", c.rows, message.Bytes())
		}
		id := valueOf(message.Bytes(), `"id":`)
		mark = append(append(mark[:0], valueOf(message.Bytes(), `"score":`)...), valueOf(message.Bytes(), `"size":`)...)
		if marks[string(id)] != string(mark) {
			marks[string(id)] = string(mark)
			m := move{at: time.Now()}
			if i == 0 {
				m.message = bytes.Clone(message.Bytes())
			}
			c.moves <- m
		}
	}
}

// valueOf returns what follows a key's first use in some JSON, up to the next comma.
func valueOf(json []byte, key string) []byte {
	_, value, _ := bytes.Cut(json, []byte(key))
	value, _, _ = bytes.Cut(value, []byte(","))
	return value
}

// await calls cause, and waits until n subscribers have seen a move.
// It returns how long each waited, and what the first subscriber was sent.
func (c *crowd) await(ctx context.Context, n int, cause func() error) (took []time.Duration, message []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	began := time.Now()
	if err := cause(); err != nil {
		return nil, nil, err
	}
	for took = make([]time.Duration, 0, n); len(took) < n; {
		select {
		case m := <-c.moves:
			if m.err != nil {
				return nil, nil, fmt.Errorf("a subscriber failed: %w", m.err)
			}
			if m.message != nil {
				message = m.message
			}
			took = append(took, m.at.Sub(began))
		case <-ctx.Done():
			return nil, nil, fmt.Errorf("%d of %d subscribers heard: %w", len(took), n, ctx.Err())
		}
	}
	return took, message, nil
}

// catchUp waits until every subscriber has the board as it stands.
func (c *crowd) catchUp(ctx context.Context) error {
	_, _, err := c.await(ctx, len(c.sockets), func() error { return nil })
	return err
}

func (c *crowd) disperse() {
	for _, socket := range c.sockets {
		if socket != nil {
			_ = socket.Close()
		}
	}
	go func() {
		c.readers.Wait()
		close(c.moves)
	}()
	for range c.moves {
	}
}
