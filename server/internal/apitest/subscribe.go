package apitest

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// Subscription is one operation on a websocket of its own, which closes with the test.
type Subscription struct {
	tb     testing.TB
	events chan message
}

type message struct {
	Type    string          `json:"type"`
	Payload json.RawMessage `json:"payload"`
}

// Subscribe starts a subscription by the graphql-transport-ws protocol. The
// server does not say when a rating stream has begun, so a test that must not
// miss a change passes after.
func (c *Client) Subscribe(query string, vars Vars) *Subscription {
	c.tb.Helper()
	conn := c.Dial()
	if err := conn.WriteJSON(Vars{"type": "subscribe", "id": "1", "payload": Vars{"query": query, "variables": vars}}); err != nil {
		c.tb.Fatalf("subscribe: %v", err)
	}
	s := &Subscription{tb: c.tb, events: make(chan message, 4096)}
	go s.read(conn)
	return s
}

// Dial returns a websocket that the node has acknowledged, and that closes with the test.
func (c *Client) Dial() *websocket.Conn {
	c.tb.Helper()
	dialer := websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}}
	conn, response, err := dialer.DialContext(c.tb.Context(), "ws"+strings.TrimPrefix(c.URL, "http")+"/graphql", nil)
	if err != nil {
		c.tb.Fatalf("open a websocket: %v", err)
	}
	_ = response.Body.Close()
	c.tb.Cleanup(func() { _ = conn.Close() })

	credentials := Vars{}
	if c.Token != "" {
		credentials["Authorization"] = "Bearer " + c.Token
	}
	var ack message
	if err = conn.WriteJSON(Vars{"type": "connection_init", "payload": credentials}); err == nil {
		err = conn.ReadJSON(&ack)
	}
	if err != nil || ack.Type != "connection_ack" {
		c.tb.Fatalf("greet the node: got %q, %v", ack.Type, err)
	}
	return conn
}

func (s *Subscription) read(conn *websocket.Conn) {
	defer close(s.events)
	for {
		var m message
		if conn.ReadJSON(&m) != nil {
			return
		}
		if m.Type == "ping" {
			_ = conn.WriteJSON(Vars{"type": "pong"}) // A failure ends the next read.
			continue
		}
		select {
		case s.events <- m:
		case <-s.tb.Context().Done():
			return
		}
	}
}

// Next returns the data of the next event, which must have no error.
func (s *Subscription) Next() Value {
	s.tb.Helper()
	r := s.NextResponse()
	if !r.OK() {
		s.tb.Fatalf("got %v, want an event without errors", r.Errors)
	}
	return r.Data
}

// NextResponse returns the next event, which may have errors.
func (s *Subscription) NextResponse() (r Response) {
	s.tb.Helper()
	if m := s.receive(); m.Type != "next" || json.Unmarshal(m.Payload, &r) != nil {
		s.tb.Fatalf("got %s %s, want an event", m.Type, m.Payload)
	}
	return r
}

// Until returns the first event for which a condition holds.
func (s *Subscription) Until(holds func(Value) bool) Value {
	s.tb.Helper()
	for deadline := time.Now().Add(Patience); ; {
		event := s.Next()
		if holds(event) {
			return event
		}
		if time.Now().After(deadline) {
			s.tb.Fatalf("gave up waiting; the last event was %v", event)
		}
	}
}

// End requires that the subscription ends with no further event. It returns
// the code of the error that ended it, or "" if it completed.
func (s *Subscription) End() string {
	s.tb.Helper()
	m := s.receive()
	var r Response
	if m.Type != "complete" && (m.Type != "error" || json.Unmarshal(m.Payload, &r.Errors) != nil) {
		s.tb.Fatalf("got %s %s, want the end", m.Type, m.Payload)
	}
	return r.Code()
}

// AwaitClose requires that the server closes the websocket, and passes over any events before that.
func (s *Subscription) AwaitClose() {
	s.tb.Helper()
	Eventually(s.tb, "the websocket closes", func() bool {
		select {
		case _, open := <-s.events:
			return !open
		default:
			return false
		}
	})
}

func (s *Subscription) receive() message {
	s.tb.Helper()
	select {
	case m, open := <-s.events:
		if !open {
			s.tb.Fatal("the websocket closed")
		}
		return m
	case <-time.After(Patience):
		s.tb.Fatal("gave up waiting for a message")
		return message{}
	}
}
