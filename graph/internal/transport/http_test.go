package transport

import (
	"compress/gzip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

func TestStatusFollowsTheAcceptedMediaType(t *testing.T) {
	f := start(t)
	for _, c := range []struct {
		name, body, token, code string
		plain, graphQL          int
	}{
		{"success", queryBody("{whoami}"), "", "", 200, 200},
		{"syntax", queryBody("{"), "", "GRAPHQL_PARSE_FAILED", 200, 400},
		{"unknown field", queryBody("{nope}"), "", "GRAPHQL_VALIDATION_FAILED", 200, 400},
		{"no operation", queryBody("# nothing"), "", "GRAPHQL_VALIDATION_FAILED", 200, 400},
		{"two operations", queryBody("query A{whoami} query B{whoami}"), "", "GRAPHQL_VALIDATION_FAILED", 200, 400},
		{"defer", queryBody("{... @defer {whoami}}"), "", "GRAPHQL_VALIDATION_FAILED", 200, 400},
		{"subscription", queryBody("subscription{board}"), "", "BAD_USER_INPUT", 200, 400},
		{"unknown token", queryBody("{whoami}"), "Bearer nope", "UNAUTHENTICATED", 200, 401},
		{"another scheme", queryBody("{whoami}"), "Basic cGxheWVy", "UNAUTHENTICATED", 200, 401},
		{"not JSON", "{", "", "BAD_USER_INPUT", 400, 400},
		{"a batch", "[" + queryBody("{whoami}") + "]", "", "BAD_USER_INPUT", 400, 400},
		{"trailing text", queryBody("{whoami}") + "}", "", "BAD_USER_INPUT", 400, 400},
	} {
		for media, status := range map[string]int{mediaJSON: c.plain, mediaGraphQL: c.graphQL} {
			got := f.post(c.body, "Accept", media, "Authorization", c.token)
			equal(t, c.name+" as "+media, got.status, status)
			equal(t, c.name, got.code(), c.code)
			contains(t, got.header.Get("Content-Type"), media)
		}
	}
}

func TestOnlyJSONByGetOrPostIsTaken(t *testing.T) {
	f := start(t)
	equal(t, "PUT", f.do(f.request(http.MethodPut, "", "")).status, 405)
	equal(t, "a form", f.query("{whoami}", "Content-Type", "text/plain").status, 415)
	equal(t, "Latin-1", f.query("{whoami}", "Content-Type", "application/json; charset=latin1").status, 415)
	equal(t, "HTML only", f.query("{whoami}", "Accept", "text/html").status, 406)
	equal(t, "a mutation by GET", f.do(f.request(http.MethodGet, "?query=mutation{signUp}", "")).status, 405)
	equal(t, "a query by GET", f.do(f.request(http.MethodGet, "?query={whoami}", "", "Authorization", "bearer player")).body, `{"data":{"whoami":"player"}}`)
	equal(t, "bytes that are not UTF-8", f.do(f.request(http.MethodGet, `?query={board(name:"%ff")}`, "")).code(), "BAD_USER_INPUT")
}

func TestClientThatNeverSendsItsBodyIsCutOff(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.readBody = 10 * time.Millisecond })
	for contentType, status := range map[string]string{mediaJSON: " 400 ", "text/plain": " 415 "} {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(f.url, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.SetDeadline(time.Now().Add(patience))
		fmt.Fprintf(conn, "POST / HTTP/1.1\r\nHost: test\r\nContent-Type: %s\r\nContent-Length: 9\r\n\r\n{", contentType)
		answer, err := io.ReadAll(conn)
		equal(t, "the connection's end", err, nil)
		contains(t, string(answer), status)
		_ = conn.Close()
	}
}

func TestPersistedQueryIsStoredOnceAndFoundByItsHash(t *testing.T) {
	f := start(t)
	extensions := fmt.Sprintf(`{"persistedQuery":{"version":1,"sha256Hash":"%x"}}`, sha256.Sum256([]byte("{whoami}")))
	byHash := func() reply { return f.do(f.request(http.MethodGet, "?extensions="+url.QueryEscape(extensions), "")) }

	contains(t, byHash().body, `"message":"PersistedQueryNotFound"`)
	equal(t, "another query under the hash", f.post(`{"query":"{board}","extensions":`+extensions+`}`).code(), "BAD_USER_INPUT")
	equal(t, "storing", f.post(`{"query":"{whoami}","extensions":`+extensions+`}`).code(), "")
	equal(t, "finding", byHash().body, `{"data":{"whoami":""}}`)
}

func TestOnlyAllowedOriginsPassCORS(t *testing.T) {
	f := start(t, func(c *Config, _ *timing) { c.AllowedOrigins = []string{"https://game.example"} })
	for origin, want := range map[string]string{"https://game.example": "https://game.example", "https://other.example": ""} {
		got := f.do(f.request(http.MethodOptions, "", "", "Origin", origin,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type"))
		equal(t, origin, got.header.Get("Access-Control-Allow-Origin"), want)
	}
	equal(t, "a socket from another origin", f.upgradeStatus("Origin", "https://other.example"), 403)
	equal(t, "a socket from the allowed one", f.upgradeStatus("Origin", "https://game.example"), 101)
	equal(t, "a socket from our own pages", f.upgradeStatus("Origin", f.url), 101)
	equal(t, "any origin by default", start(t).query("{whoami}", "Origin", "https://other.example").header.Get("Access-Control-Allow-Origin"), "*")
}

func TestLargeAnswersAreCompressedForThoseWhoAsk(t *testing.T) {
	f := start(t)
	f.set(strings.Repeat("row ", 2000))
	for _, query := range []string{"{board}", "{board}", "{board whoami}"} {
		plain, packed := f.query(query), f.query(query, "Accept-Encoding", "gzip")
		equal(t, "unasked", plain.header.Get("Content-Encoding"), "")
		equal(t, "asked", packed.header.Get("Content-Encoding"), "gzip")
		contains(t, strings.Join(packed.header["Vary"], ","), "Accept-Encoding")
		reader, err := gzip.NewReader(strings.NewReader(packed.body))
		if err != nil {
			t.Fatal(err)
		}
		unpacked, _ := io.ReadAll(reader)
		equal(t, query, string(unpacked), plain.body)
	}
}

func TestBoardQueriesShareOneAnonymousExecution(t *testing.T) {
	f := start(t)
	release := make(chan struct{})
	f.resolveBoardWith(func(ctx context.Context, _ string) (string, error) {
		<-release
		return fmt.Sprintf("for %q", admission.PrincipalOf(ctx).Token), nil
	})
	var clients sync.WaitGroup
	for range 20 {
		clients.Go(func() {
			equal(t, "board", f.query("{board}", "Authorization", "Bearer player").Data["board"], any(`for ""`))
		})
	}
	eventually(t, "all have asked", func() bool { return f.lookups.Load() == 20 })
	close(release)
	clients.Wait()
	f.query("{board}")
	equal(t, "executions", f.boardRuns.Load(), 1)
	if f.metric("pitboard_graphql_cache_hits_total", "") < 1 {
		t.Error("no cache hit was counted")
	}
}

func TestCacheKeepsNoErrorNoPrivateFieldAndNothingForLong(t *testing.T) {
	f := start(t)
	equal(t, "a player", f.query("{board whoami}", "Authorization", "Bearer player").Data["whoami"], any("player"))
	equal(t, "the next caller", f.query("{board whoami}").Data["whoami"], any(""))

	f.resolveBoardWith(func(context.Context, string) (string, error) { return "", domain.Unavailable("the board", nil) })
	equal(t, "while down", f.query("{board}").code(), "UNAVAILABLE")
	f.set("back")
	equal(t, "afterwards", f.query("{board}").Data["board"], any("back"))

	f = start(t, func(_ *Config, t *timing) { t.answerLifetime = defaultTiming.answerLifetime })
	f.query("{board}")
	f.set("second")
	eventually(t, "the answer expires", func() bool { return f.query("{board}").Data["board"] == "second" })
}

func TestOnlyDomainErrorsAreShown(t *testing.T) {
	f := start(t, func(_ *Config, t *timing) { t.execute = 50 * time.Millisecond })
	asService := []string{"Authorization", "Bearer service"}
	equal(t, "a refusal", f.query(`{fail(how:"refused")}`, asService...).body,
		`{"errors":[{"message":"entries: refused","extensions":{"code":"ENTRY_REFUSED","field":"entries",`+
			`"refusals":[{"entry":2,"reasons":["EXCLUDED"],"messages":["barred"]}]}}]}`)
	equal(t, "the log after a refusal", f.logText(), "")
	for i, how := range []string{"plain", "panic"} {
		got := f.query(`{a:fail(how:"`+how+`") b:fail(how:"`+how+`")}`, asService...)
		equal(t, how, got.code(), "INTERNAL")
		equal(t, how+" shown", strings.Contains(got.body, "secret"), false)
		equal(t, how+" logged once", strings.Count(f.logText(), "secret"), i+1)
	}
	equal(t, "past the deadline", f.query(`{fail(how:"slow")}`).code(), "UNAVAILABLE")
}

func TestBadInputIsNamedByItsArgumentPath(t *testing.T) {
	f := start(t)
	for _, c := range []struct{ query, variables, field string }{
		{`{echo(input:{tags:["a","\u0000"]})}`, `{}`, "input.tags[1]"},
		{`{echo(at:99999999999999999999)}`, `{}`, "at"},
		{`query($v:Note){echo(input:$v)}`, `{"v":{"text":"a\u0000"}}`, "input.text"},
		{`query($v:Note){echo(input:$v)}`, `{"v":{"tags":"\u0000"}}`, "input.tags[0]"},
		{`query($v:[Note!]){echo(notes:$v)}`, `{"v":{"text":"\u0000"}}`, "notes[0].text"},
		{`query($v:[Note!]){echo(notes:$v)}`, `{"v":[{},{"size":true}]}`, "notes[1].size"},
		{`query($v:String="\u0000"){echo(notes:[{},{text:$v}])}`, `{}`, "notes[1].text"},
		{`query($v:String!){fail(how:$v)}`, `{}`, "how"},
	} {
		got := f.post(fmt.Sprintf(`{"query":%q,"variables":%s}`, c.query, c.variables))
		if got.code() != "BAD_USER_INPUT" || got.Errors[0].Extensions.Field != c.field {
			t.Errorf("%s with %s: got %s, want BAD_USER_INPUT at %s", c.query, c.variables, got.body, c.field)
		}
	}
}

func TestAWholeNumberMayBeWrittenWithAPointAndAFractionIsNamed(t *testing.T) {
	f := start(t)
	const body = `{"query":"query($v:[Note!]){echo(notes:$v)}","variables":{"v":[{},{"size":%s}]}}`
	equal(t, "3.0", f.post(fmt.Sprintf(body, "3.0")).body, f.post(fmt.Sprintf(body, "3")).body)
	for _, number := range []string{"3.5", "3.05", "3.0e-1"} {
		contains(t, f.post(fmt.Sprintf(body, number)).body, "notes[1].size: cannot use the number "+number+" as Int")
	}
}

func TestABodyInAnotherEncodingIsRefusedAndNotRepaired(t *testing.T) {
	got := start(t).post(`{"query":"query($v:Note){echo(input:$v)}","variables":{"v":{"text":"Zo` + "\xeb" + `"}}}`)
	equal(t, "code", got.code(), "BAD_USER_INPUT")
	contains(t, got.body, "UTF-8")
}
