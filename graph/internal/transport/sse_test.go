package transport

import (
	"bufio"
	"net/http"
	"strings"
	"testing"
)

// events is the far end of an event stream.
type events struct {
	t     testing.TB
	lines *bufio.Scanner
	close func() error
}

func (f *fixture) events(query string) *events {
	f.t.Helper()
	web := &http.Client{Timeout: patience, Transport: &http.Transport{DisableKeepAlives: true}}
	response, err := web.Do(f.request(http.MethodPost, "", queryBody(query), "Accept", "text/event-stream, multipart/mixed"))
	if err != nil {
		f.t.Fatal(err)
	}
	f.t.Cleanup(func() { _ = response.Body.Close() })
	contains(f.t, response.Header.Get("Content-Type"), mediaEventStream)
	return &events{f.t, bufio.NewScanner(response.Body), response.Body.Close}
}

// expect reads the next event. An empty name stands for the stream's end.
func (e *events) expect(name, data string) {
	e.t.Helper()
	for e.lines.Scan() {
		if got, ok := strings.CutPrefix(e.lines.Text(), "event: "); ok {
			equal(e.t, "event", got, name)
			e.lines.Scan()
			contains(e.t, e.lines.Text(), "data:")
			contains(e.t, e.lines.Text(), data)
			return
		}
	}
	equal(e.t, "the end", "", name)
	equal(e.t, "error", e.lines.Err(), nil)
}

func TestEventStreamSharesTheBoardWithSockets(t *testing.T) {
	f := start(t)
	stream, socket := f.events("subscription{board}"), f.connect("").subscribe("1", "subscription{board}")
	stream.expect("next", `{"data":{"board":"first"}}`)
	socket.expect("first")
	equal(t, "live queries", f.metric("pitboard_live_selections", ""), 1)
	f.set("second")
	stream.expect("next", "second")
	_ = stream.close()
	eventually(t, "the stream's subscription ends", func() bool { return f.metric("pitboard_subscribers", "") == 1 })
}

func TestEventStreamCarriesResultsAndErrorsThenCompletes(t *testing.T) {
	f := start(t)
	f.query("{board}") // a cached answer must not be sent bare
	for query, want := range map[string][]string{
		"{board}":                             {`{"data":{"board":"first"}}`},
		"{nope}":                              {"GRAPHQL_VALIDATION_FAILED"},
		"subscription{count(to:2)}":           {`"count":1`, `"count":2`},
		"subscription{count(to:1 fail:true)}": {`"count":1`, "UNAUTHENTICATED"},
	} {
		stream := f.events(query)
		for _, data := range want {
			stream.expect("next", data)
		}
		stream.expect("complete", "")
		stream.expect("", "")
	}
}
