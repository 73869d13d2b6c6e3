package transport

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"go.uber.org/goleak"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/execution"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const patience = 30 * time.Second

var testSchema = gqlparser.MustLoadSchema(&ast.Source{Input: `
	scalar Time
	type Query {
		board(name: String): String
		whoami: String
		checkBoards: String
		echo(input: Note, notes: [Note!], at: Time): String
		fail(how: String!): String
		wide(fields: Int!): String
		page: Page
	}
	type Mutation { signUp: String  signInAsGuest: String  record(items: [Note!]!): Connection }
	type Subscription { board(name: String): String  count(to: Int!, fail: Boolean, work: Int, stuckAt: Int): Int }
	input Note { text: String  tags: [String!]  size: Int }
	type Page {
		size: Int
		next: Page
		entries(first: Int, last: Int): Connection
		history(first: Int = 25): Connection
		around(radius: Int = 5): [Page!]
		among(players: [ID!]!): [Page!]
	}
	type Connection { nodes: [Page!]  total: Int }
`})

type scopeKey struct{}

// fixture is a handler over a hand-made schema, whose one board is a string.
type fixture struct {
	*Handler
	t        testing.TB
	url      string
	registry *prometheus.Registry

	boardRuns, scopes, lookups atomic.Int64
	revoked                    atomic.Bool

	mu      sync.Mutex
	board   func(ctx context.Context, name string) (string, error)
	changed chan struct{}
	logged  strings.Builder
}

func start(t testing.TB, options ...func(*Config, *timing)) *fixture {
	t.Helper()
	f := &fixture{t: t, registry: prometheus.NewRegistry(), changed: make(chan struct{})}
	f.set("first")
	cfg := Config{
		Schema:        &graphql.ExecutableSchemaMock{SchemaFunc: func() *ast.Schema { return testSchema }, ExecFunc: f.exec},
		Authenticator: f,
		Metrics:       f.registry,
		Scope:         func(ctx context.Context) context.Context { return context.WithValue(ctx, scopeKey{}, f.scopes.Add(1)) },
		Changed: func() <-chan struct{} {
			f.mu.Lock()
			defer f.mu.Unlock()
			return f.changed
		},
		Log: slog.New(slog.NewTextHandler(f, nil)),
	}
	timing := defaultTiming
	timing.refreshGap, timing.poll, timing.answerLifetime, timing.linger = time.Millisecond, time.Hour, time.Hour, patience
	for _, option := range options {
		option(&cfg, &timing)
	}
	var err error
	if f.Handler, err = newHandler(cfg, timing); err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(f.Handler)
	f.url = server.URL
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		if err := f.Shutdown(ctx); err != nil {
			t.Error(err)
		}
		server.Close()
	})
	return f
}

func rateLimit(n int) func(*Config, *timing) {
	return func(c *Config, _ *timing) { c.Limits.Rate = n }
}

func (f *fixture) Write(p []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.logged.Write(p)
}

func (f *fixture) logText() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.logged.String()
}

func (f *fixture) Key(_ context.Context, token string) (p admission.Principal, _ error) {
	if token == "service" {
		p.Kind = admission.Studio
	}
	return p, nil
}

func (f *fixture) Player(ctx context.Context, token string) (admission.Principal, error) {
	f.lookups.Add(1)
	if token == "stuck" {
		<-ctx.Done()
		return admission.Principal{}, ctx.Err()
	}
	if token != "player" || f.revoked.Load() {
		return admission.Principal{}, domain.Errorf(domain.CodeUnauthenticated, "", "unknown token")
	}
	return admission.Principal{Kind: admission.Player, Player: 1, Token: token}, nil
}

// metric returns the value of a counter or a gauge with at most one label, or -1 if there is no such series.
func (f *fixture) metric(name, label string) float64 {
	families, _ := f.registry.Gather()
	for _, family := range families {
		for _, m := range family.GetMetric() {
			if family.GetName() == name && (label == "" || m.GetLabel()[0].GetValue() == label) {
				return m.GetCounter().GetValue() + m.GetGauge().GetValue()
			}
		}
	}
	return -1
}

// resolveBoardWith changes the board, and says so.
func (f *fixture) resolveBoardWith(board func(ctx context.Context, name string) (string, error)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.board = board
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *fixture) set(value string) {
	f.resolveBoardWith(func(_ context.Context, name string) (string, error) { return name + value, nil })
}

// exec does what gqlgen's generated code does, for root fields alone.
func (f *fixture) exec(ctx context.Context) graphql.ResponseHandler {
	op := graphql.GetOperationContext(ctx)
	fields := graphql.CollectFields(op, op.Operation.SelectionSet, nil)
	if len(fields) == 1 && fields[0].Name == "count" {
		return count(ctx, fields[0].ArgumentMap(op.Variables))
	}
	data := map[string]any{}
	for _, field := range fields {
		value, err := f.resolve(ctx, field.Name, field.ArgumentMap(op.Variables))
		if err != nil {
			graphql.AddError(ctx, err)
		}
		data[field.Alias] = value
	}
	return graphql.OneShot(&graphql.Response{Data: mustMarshal(data)})
}

func (f *fixture) resolve(ctx context.Context, field string, args map[string]any) (any, error) {
	switch field {
	case "board":
		f.mu.Lock()
		board := f.board
		f.mu.Unlock()
		defer f.boardRuns.Add(1)
		name, _ := args["name"].(string)
		return board(ctx, name)
	case "whoami":
		return admission.PrincipalOf(ctx).Token, nil
	case "wide":
		spend(ctx, args["fields"].(int64))
	case "fail":
		switch args["how"] {
		case "panic":
			panic("secret")
		case "refused":
			return nil, &domain.Error{Code: domain.CodeEntryRefused, Field: "entries", Message: "refused", Cause: errors.New("secret"),
				Refusals: []domain.EntryRefusal{{Entry: 2, Reasons: []string{"EXCLUDED"}, Messages: []string{"barred"}}}}
		case "slow":
			<-ctx.Done()
			return nil, ctx.Err()
		}
		return nil, errors.New("secret")
	}
	return "ok", nil
}

// spend resolves a number of fields.
func spend(ctx context.Context, fields int64) {
	for range fields {
		_, _ = graphql.GetOperationContext(ctx).ResolverMiddleware(ctx, func(context.Context) (any, error) { return "", nil })
	}
}

// count streams 1 to `to`, each beside the scope that it ran in. With `to` below 0 it only waits.
// A field of event number `stuckAt` never answers, and 0 is the subscription's start.
func count(started context.Context, args map[string]any) graphql.ResponseHandler {
	var n int64
	stickIfDue := func(ctx context.Context) {
		if args["stuckAt"] == n {
			_, _ = graphql.GetOperationContext(ctx).ResolverMiddleware(ctx, func(ctx context.Context) (any, error) {
				<-ctx.Done()
				return nil, ctx.Err()
			})
		}
	}
	stickIfDue(started)
	spend(started, 1)
	return func(ctx context.Context) *graphql.Response {
		if n++; n <= args["to"].(int64) {
			stickIfDue(ctx)
			work, _ := args["work"].(int64)
			spend(ctx, work)
			return &graphql.Response{Data: fmt.Appendf(nil, `{"count":%d,"scope":%d}`, n, ctx.Value(scopeKey{}))}
		}
		if args["to"].(int64) < 0 {
			<-ctx.Done()
		}
		if args["fail"] == true {
			execution.EndWithError(started, domain.Errorf(domain.CodeUnauthenticated, "", "revoked"))
		}
		return nil
	}
}

// reply is an HTTP response, read whole.
type reply struct {
	status int
	header http.Header
	body   string
	Data   map[string]any
	Errors []replyError
}

type replyError struct {
	Message    string
	Extensions struct{ Code, Field string }
}

func (r reply) code() string {
	if len(r.Errors) == 0 {
		return ""
	}
	return r.Errors[0].Extensions.Code
}

// request builds a request; headers are pairs of name and value.
func (f *fixture) request(method, target, body string, headers ...string) *http.Request {
	f.t.Helper()
	r, err := http.NewRequestWithContext(f.t.Context(), method, f.url+target, strings.NewReader(body))
	if err != nil {
		f.t.Fatal(err)
	}
	r.RemoteAddr = "127.0.0.1:1"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func (f *fixture) do(r *http.Request) reply {
	recorder := httptest.NewRecorder()
	f.ServeHTTP(recorder, r)
	body, _ := io.ReadAll(recorder.Body)
	got := reply{status: recorder.Code, header: recorder.Header(), body: string(body)}
	_ = json.Unmarshal(body, &got) // compressed and streamed bodies are read by their tests
	return got
}

func (f *fixture) post(body string, headers ...string) reply {
	return f.do(f.request(http.MethodPost, "", body, headers...))
}

func (f *fixture) query(query string, headers ...string) reply {
	return f.post(queryBody(query), headers...)
}

func mustMarshal(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}

func queryBody(query string) string { return string(mustMarshal(map[string]string{"query": query})) }

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.300v, want %.300v", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%.300q does not contain %q", text, part)
	}
}
