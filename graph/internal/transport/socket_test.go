package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// client is the far end of a websocket.
type client struct {
	t    testing.TB
	conn *websocket.Conn
}

func (f *fixture) socketURL() string { return "ws" + strings.TrimPrefix(f.url, "http") }

func (f *fixture) dial(protocols ...string) *client {
	f.t.Helper()
	conn, response, err := (&websocket.Dialer{Subprotocols: protocols}).Dial(f.socketURL(), nil)
	if err != nil {
		f.t.Fatal(err)
	}
	_ = response.Body.Close()
	f.t.Cleanup(func() { _ = conn.Close() })
	return &client{f.t, conn}
}

// upgradeStatus tries to open a socket with one header, and closes it.
func (f *fixture) upgradeStatus(header, value string) int {
	f.t.Helper()
	conn, response, err := (&websocket.Dialer{Subprotocols: []string{modern.name}}).Dial(f.socketURL(), http.Header{header: {value}})
	if response == nil {
		f.t.Error(err)
		return 0
	}
	_ = response.Body.Close()
	if conn != nil {
		_ = conn.Close()
	}
	return response.StatusCode
}

const initMessage = `{"type":"connection_init"}`

func (f *fixture) connect(token string) *client {
	f.t.Helper()
	c := f.dial(modern.name)
	c.send(fmt.Sprintf(`{"type":"connection_init","payload":{"authorization":"Bearer %s"}}`, token))
	c.expect(`{"type":"connection_ack"}`)
	return c
}

func subscribeMessage(id, query string) string {
	return fmt.Sprintf(`{"type":"subscribe","id":%q,"payload":%s}`, id, queryBody(query))
}

func (c *client) subscribe(id, query string) *client {
	c.t.Helper()
	c.send(subscribeMessage(id, query))
	return c
}

func (c *client) send(text string) {
	c.t.Helper()
	if err := c.conn.WriteMessage(websocket.TextMessage, []byte(text)); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) read() (string, error) {
	_ = c.conn.SetReadDeadline(time.Now().Add(patience))
	_, text, err := c.conn.ReadMessage()
	return string(text), err
}

// expect reads the next message, which must hold all the parts.
func (c *client) expect(parts ...string) string {
	c.t.Helper()
	text, err := c.read()
	if err != nil {
		c.t.Fatalf("waiting for %.100q: %v", parts, err)
	}
	for _, part := range parts {
		contains(c.t, text, part)
	}
	return text
}

// expectNothing shows that no message is waiting: the answer to a ping comes first.
func (c *client) expectNothing() {
	c.t.Helper()
	c.send(`{"type":"ping"}`)
	c.expect(`{"type":"pong"}`)
}

func (c *client) closeCode() int {
	c.t.Helper()
	for {
		if _, err := c.read(); err != nil {
			closed, ok := errors.AsType[*websocket.CloseError](err)
			if !ok {
				c.t.Fatalf("waiting for a close: %v", err)
			}
			return closed.Code
		}
	}
}

func TestBrokenProtocolClosesWithItsCode(t *testing.T) {
	f := start(t)
	waiting := subscribeMessage("1", "subscription{count(to:-1)}")
	longID := subscribeMessage(strings.Repeat("é", 64), "subscription{count(to:-1)}")
	for name, c := range map[string]struct {
		messages []string
		code     int
	}{
		"not JSON":           {[]string{"hello"}, 4400},
		"unknown type":       {[]string{initMessage, `{"type":"start","id":"1"}`}, 4400},
		"a server's type":    {[]string{initMessage, `{"type":"next","id":"1","payload":{}}`}, 4400},
		"no id":              {[]string{initMessage, subscribeMessage("", "{whoami}")}, 4400},
		"no payload":         {[]string{initMessage, `{"type":"subscribe","id":"1"}`}, 4400},
		"init with a string": {[]string{`{"type":"connection_init","payload":"x"}`}, 4400},
		"before init":        {[]string{waiting}, 4401},
		"unknown token":      {[]string{`{"type":"connection_init","payload":{"headers":{"Authorization":"Bearer no"}}}`}, 4403},
		"id in use":          {[]string{initMessage, waiting, waiting}, 4409},
		"long id in use":     {[]string{initMessage, longID, longID}, 4409},
		"init twice":         {[]string{initMessage, initMessage}, 4429},
		"huge frame":         {[]string{initMessage, padded(`{"type":"ping"}`, 1<<20+1)}, 1009},
	} {
		client := f.dial(modern.name)
		for _, m := range c.messages {
			client.send(m)
		}
		equal(t, name, client.closeCode(), c.code)
	}
	equal(t, "no subprotocol", f.dial("chat").closeCode(), 4406)
	equal(t, "no init", start(t, func(_ *Config, t *timing) { t.init = time.Millisecond }).dial(modern.name).closeCode(), 4408)
}

func TestFrameLimitIsHigherForTheServiceKey(t *testing.T) {
	f := start(t)
	for token, limit := range map[string]int{"player": 1 << 20, "service": 16 << 20} {
		c := f.connect(token)
		c.send(padded(`{"type":"ping"}`, limit))
		c.expect("pong")
		c.send(padded(`{"type":"ping"}`, limit+1))
		equal(t, token, c.closeCode(), websocket.CloseMessageTooBig)
	}
}

func TestOperationEndsWithCompleteOrErrorAndFreesItsID(t *testing.T) {
	c := start(t).connect("player")
	c.subscribe("1", "{whoami}").expect(`{"type":"next","id":"1","payload":{"data":{"whoami":"player"}}}`)
	c.expect(`{"type":"complete","id":"1"}`)
	for query, code := range map[string]string{
		"{nope}":                             "GRAPHQL_VALIDATION_FAILED",
		"subscription{a:board b:board}":      "GRAPHQL_VALIDATION_FAILED",
		"subscription{board @skip(if:true)}": "GRAPHQL_VALIDATION_FAILED",
		`{fail(how:"panic")}`:                "INTERNAL",
		padded("subscription{board}", 65537): "LIMIT_EXCEEDED",
	} {
		c.subscribe("1", query).expect(`{"type":"error","id":"1","payload":[{`, code)
		c.expectNothing()
	}
}

func TestStreamIsOrderedWithAFreshScopeForEachEvent(t *testing.T) {
	c := start(t).connect("").subscribe("1", "subscription{count(to:200, fail:true)}")
	scopes := map[int]bool{}
	for n := 1; n <= 200; n++ {
		var m struct {
			Payload struct{ Data struct{ Count, Scope int } }
		}
		if err := json.Unmarshal([]byte(c.expect()), &m); err != nil {
			t.Fatal(err)
		}
		equal(t, "event", m.Payload.Data.Count, n)
		scopes[m.Payload.Data.Scope] = true
	}
	equal(t, "scopes", len(scopes), 200)
	c.expect(`"type":"error"`, "UNAUTHENTICATED")
	c.expectNothing()
}

func TestEachOperationIsAuthenticatedAgain(t *testing.T) {
	f := start(t)
	c := f.connect("player")
	f.revoked.Store(true)
	c.subscribe("1", "{whoami}").expect(`"type":"error"`, "UNAUTHENTICATED")
}

func TestSocketHolds32Subscriptions(t *testing.T) {
	c := start(t).connect("")
	for i := range 32 {
		c.subscribe(fmt.Sprint(i), "subscription{board}").expect(`"type":"next"`)
	}
	c.subscribe("more", "subscription{board}").expect("LIMIT_EXCEEDED", "32 subscriptions")
	c.subscribe("query", "{whoami}").expect(`"type":"next"`)
	c.expect(`"type":"complete"`)
	c.send(`{"type":"complete","id":"0"}`)
	c.subscribe("more", "subscription{board}").expect(`"type":"next"`)
}

func TestSocketsAreCappedAndTheirPlacesComeBack(t *testing.T) {
	f := start(t, func(c *Config, _ *timing) { c.MaxSockets = 2 })
	first, _ := f.connect(""), f.connect("")
	equal(t, "a third socket", f.upgradeStatus("Accept", "*/*"), http.StatusServiceUnavailable)
	equal(t, "an event stream", f.query("subscription{board}", "Accept", mediaEventStream).status, http.StatusServiceUnavailable)
	_ = first.conn.Close()
	eventually(t, "a place is free", func() bool { return f.upgradeStatus("Accept", "*/*") == http.StatusSwitchingProtocols })
}

func TestAddressHoldsFortyTimesItsRateInSocketsAndSubscriptions(t *testing.T) {
	f := start(t, rateLimit(100))
	c := f.connect("")
	local, err := f.admission.AdmitUnverified(t.Context(), netip.MustParseAddr("127.0.0.1"), "")
	equal(t, "admitted", err, nil)
	for range 3998 {
		if err := local.Hold(); err != nil {
			t.Fatal(err)
		}
	}
	c.subscribe("1", "subscription{board}").expect(`"type":"next"`)
	c.subscribe("2", "subscription{board}").expect("RATE_LIMITED", "4000 open sockets and subscriptions")
	equal(t, "another socket", f.upgradeStatus("Accept", "*/*"), http.StatusTooManyRequests)
	equal(t, "the service key", f.upgradeStatus("Authorization", "Bearer service"), http.StatusSwitchingProtocols)
	c.send(`{"type":"complete","id":"1"}`)
	c.subscribe("2", "subscription{board}").expect(`"type":"next"`)
}

func TestLegacyProtocolIsSpokenButNotPreferred(t *testing.T) {
	f := start(t)
	equal(t, "offered both", f.dial(legacy.name, modern.name).conn.Subprotocol(), modern.name)

	c := f.dial(legacy.name)
	c.send(initMessage)
	c.expect(`{"type":"connection_ack"}`)
	c.expect(`{"type":"ka"}`)
	c.send(`{"type":"start","id":"1","payload":{"query":"subscription{board}"}}`)
	c.expect(`{"type":"data","id":"1","payload":{"data":{"board":"first"}}}`)
	c.send(`{"type":"start","id":"1","payload":{"query":"subscription{board(name:\"the \")}"}}`)
	c.expect(`"the first"`)
	f.set("second")
	c.expect(`"the second"`)
	c.send(`{"type":"stop","id":"1"}`)
	c.expect(`{"type":"complete","id":"1"}`)
	c.send(`{"type":"start","id":"2","payload":{"query":"{"}}`)
	c.expect(`{"type":"error","id":"2","payload":{"message"`)
	c.send(`{"type":"connection_terminate"}`)
	equal(t, "terminated", c.closeCode(), websocket.CloseNormalClosure)

	c = f.dial(legacy.name)
	c.send(`{"type":"connection_init","payload":{"Authorization":"Bearer no"}}`)
	c.expect("connection_error", "UNAUTHENTICATED")
}

func TestClientThatAnswersNoPingIsDroppedAndOneThatDoesStays(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.ping, t.silence = 10*time.Millisecond, 2*time.Second })
	alive := f.connect("").subscribe("1", "subscription{board}")
	alive.expect("first")
	heard := make(chan error)
	go func() {
		_, err := alive.read() // answers pings meanwhile
		heard <- err
	}()
	f.connect("").subscribe("1", "subscription{count(to:-1)}")

	eventually(t, "the silent client is dropped", func() bool {
		return f.metric("pitboard_dropped_clients_total", droppedSilent) == 1 && f.metric("pitboard_subscribers", "") == 1
	})
	f.set("second")
	if err := <-heard; err != nil {
		t.Errorf("the client that answered pings: %v", err)
	}
}

func TestShutdownTellsClientsToReconnect(t *testing.T) {
	f := start(t)
	c := f.connect("").subscribe("1", "subscription{count(to:-1)}")
	c.expectNothing()
	events := f.events("subscription{board}")
	events.expect("next", `{"data":{"board":"first"}}`)

	done := make(chan error)
	go func() { done <- f.Shutdown(context.Background()) }()
	if text, err := c.read(); !websocket.IsCloseError(err, websocket.CloseServiceRestart) {
		t.Errorf("got %q and %v, want a close with 1012 and nothing before it", text, err)
	}
	events.expect("", "")
	if err := <-done; err != nil {
		t.Fatal(err)
	}
	equal(t, "a new socket", f.upgradeStatus("Accept", "*/*"), http.StatusServiceUnavailable)
	equal(t, "a plain request", f.query("{board}").Data["board"], any("first"))
}

func TestRefusedHandshakeHasTheUsualShapeOfError(t *testing.T) {
	f := start(t, func(c *Config, _ *timing) { c.AllowedOrigins = []string{"https://studio.example"} })
	handshake := func(header, value string) reply {
		return f.do(f.request(http.MethodGet, "", "", "Connection", "Upgrade", "Upgrade", "websocket", "Sec-WebSocket-Version", "13", header, value))
	}
	equal(t, "another origin", handshake("Origin", "https://other.example").code(), "FORBIDDEN")
	equal(t, "another version", handshake("Sec-WebSocket-Version", "8").code(), "BAD_USER_INPUT")
}

func TestStreamPastItsAddressesShareOfWorkWaitsAndSpendsNoRequests(t *testing.T) {
	f := start(t, rateLimit(2)) // 1,000 units of work a second, after the first 40,000
	c := f.connect("").subscribe("1", "subscription{count(to:3,work:39999)}")
	c.expect(`"count":1`)
	c.expect(`"count":2`)
	c.expectNothing()
	c.subscribe("2", "{whoami}").expect(`"next"`, `"whoami"`)
}
