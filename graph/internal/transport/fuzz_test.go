package transport

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

var seedRequests = []string{
	queryBody(`{board(name:"a") whoami}`),
	queryBody(`subscription S{...F} fragment F on Subscription{board}`),
	queryBody(`mutation{signUp record(items:[{text:"a" tags:["b"]}]){nodes{size}}}`),
	queryBody(`{page{entries(first:3){nodes{... on Page @include(if:true){around(radius:2){size}}}}} __schema{types{name}}}`),
	`{"query":"query Q($n:[Note!] $t:Time $f:Int=2){echo(notes:$n at:$t) page{history(first:$f){total}}}",` +
		`"operationName":"Q","variables":{"n":[{"text":"a","size":1,"tags":["b"]}],"t":{"a":null},"f":3}}`,
	`{"extensions":{"persistedQuery":{"version":1,"sha256Hash":"00"}}}`,
}

// callsTestField reports whether input may reach a field that fails, waits or works for long on purpose.
func callsTestField(input string) bool {
	return strings.Contains(input, "fail") || strings.Contains(input, "wide") || strings.Contains(input, "count")
}

// FuzzRequest holds that any request gets JSON with data or coded errors, and nothing internal.
func FuzzRequest(f *testing.F) {
	for _, body := range seedRequests {
		f.Add(true, body)
	}
	f.Add(false, `query=query($n:String){board(name:$n)}&variables={"n":"a"}&extensions={}`)
	server := start(f, func(_ *Config, t *timing) { t.answerLifetime = time.Millisecond })

	f.Fuzz(func(t *testing.T, post bool, input string) {
		if callsTestField(input) {
			return
		}
		server.t = t
		r := server.request(http.MethodPost, "", input)
		if !post {
			r.Method, r.URL.RawQuery = http.MethodGet, input
		}
		got := server.do(r)
		if !json.Valid([]byte(got.body)) || got.Data == nil && got.code() == "" || got.code() == "INTERNAL" || got.status >= 500 {
			t.Fatalf("status %d, body %s, log %s", got.status, got.body, server.logText())
		}
	})
}

// FuzzSocket holds that any messages, one a line, get valid ones back or a close that blames the client.
func FuzzSocket(f *testing.F) {
	for _, payload := range seedRequests {
		f.Add(false, initMessage+"\n"+`{"type":"subscribe","id":"1","payload":`+payload+"}\n"+`{"type":"complete","id":"1"}`)
	}
	f.Add(false, `{"type":"connection_init","payload":{"headers":{"Authorization":"Bearer player"}}}`+"\n"+`{"type":"ping"}`)
	f.Add(true, initMessage+"\n"+`{"type":"start","id":"\"","payload":`+seedRequests[1]+"}\n"+`{"type":"stop","id":"\""}`)
	server := start(f)

	f.Fuzz(func(t *testing.T, old bool, input string) {
		if callsTestField(input) {
			return
		}
		server.t = t
		protocol := modern
		if old {
			protocol = legacy
		}
		c := server.dial(protocol.name)
		for line := range strings.SplitSeq(input+"\nthe end", "\n") {
			c.send(line)
		}
		for {
			text, err := c.read()
			if websocket.IsCloseError(err, websocket.CloseNormalClosure, 4400, 4401, 4403, 4409, 4429) {
				return
			}
			if err != nil || !json.Valid([]byte(text)) || strings.Contains(text, `"code":"INTERNAL"`) {
				t.Fatalf("message %q, error %v, log %s", text, err, server.logText())
			}
		}
	})
}
