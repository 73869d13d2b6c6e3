package api_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// runScript starts a script of testdata as c's caller, and returns a decoder of the JSON that it prints.
func runScript(t *testing.T, c *apitest.Client, script string, args ...string) *json.Decoder {
	t.Helper()
	if _, err := os.Stat("../node_modules"); err != nil {
		t.Fatalf("%v; run npm ci in server/e2e, as make test does", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 4*apitest.Patience)
	node := exec.CommandContext(ctx, "node", append([]string{"testdata/" + script}, args...)...)
	node.Env = append(os.Environ(), "PITBOARD_URL="+c.URL, "PITBOARD_TOKEN="+c.Token)
	node.Stderr = t.Output()
	printed, err := node.StdoutPipe()
	if err == nil {
		err = node.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		cancel()
		_ = node.Wait() // It was killed, unless it had finished.
	})
	return json.NewDecoder(printed)
}

func TestAll61AuditsOfGraphQLOverHTTPPass(t *testing.T) {
	t.Parallel()
	passed := 0
	for audits := runScript(t, apitest.Start(t).Anonymous(), "audits.js"); audits.More(); {
		var audit struct{ ID, Name, Status, Reason string }
		if err := audits.Decode(&audit); err != nil {
			t.Fatal(err)
		}
		if audit.Status != "ok" {
			t.Errorf("%s %s: %s", audit.ID, audit.Name, audit.Reason)
			continue
		}
		passed++
	}
	if passed != 61 {
		t.Errorf("%d audits passed, want 61", passed)
	}
}

func TestStandardClientsSeeARaceAHideAndAnUnhide(t *testing.T) {
	t.Parallel()
	for _, library := range []string{"graphql-ws", "apollo", "urql", "urql-sse"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			node := apitest.Start(t, apitest.Rules(apitest.SettleAtOnce))
			ids := node.Register("Ayrton", "Alain", "Nigel")
			alain := node.SignIn(ids[1])
			printed := runScript(t, alain, "follow.js", library)
			next := func() (v apitest.Value) {
				if err := printed.Decode(&v); err != nil {
					t.Fatalf("the client ended: %v", err)
				}
				return v
			}
			expect := func(names ...string) {
				t.Helper()
				if got := next().Get("board.entries.nodes").Strings("pseudonym"); !slices.Equal(got, names) {
					t.Fatalf("the client shows %s, want %s", strings.Join(got, ", "), strings.Join(names, ", "))
				}
			}

			if me := next().Get("me.id").String(); me != ids[1] {
				t.Errorf("the client is signed in as %s, want %s", me, ids[1])
			}
			expect()
			node.Record(apitest.Race(ids...))
			expect("Ayrton", "Alain", "Nigel")
			alain.Must(`mutation { setHidden(hidden: true) { __typename } }`, nil)
			expect("Ayrton", "Nigel")
			alain.Must(`mutation { setHidden(hidden: false) { __typename } }`, nil)
			expect("Ayrton", "Alain", "Nigel")

			if library == "graphql-ws" {
				node.Restart()
				expect("Ayrton", "Alain", "Nigel")
			}
		})
	}
}

func TestIntrospectionIsNullWhereAFieldDoesNotApplyToAKind(t *testing.T) {
	t.Parallel()
	got := apitest.Start(t).Anonymous().Must(`
		{ __schema { types { ...Type } } board: __type(name: "Board") { fields { type { ...Type } } } }
		fragment Type on __Type {
			kind name fields { name } interfaces { name } possibleTypes { name } enumValues { name } inputFields { name } isOneOf
		}`, nil)
	types := got.Get("__schema.types").List()
	for _, field := range got.Get("board.fields").List() {
		types = append(types, field.Get("type"))
	}
	present := map[string][]string{
		"OBJECT": {"fields", "interfaces"}, "INTERFACE": {"fields", "interfaces", "possibleTypes"}, "UNION": {"possibleTypes"},
		"ENUM": {"enumValues"}, "INPUT_OBJECT": {"inputFields", "isOneOf"},
	}
	for _, described := range types {
		kind := described.Get("kind").String()
		for _, field := range []string{"fields", "interfaces", "possibleTypes", "enumValues", "inputFields", "isOneOf"} {
			if value := described.Get(field); value.IsNull() == slices.Contains(present[kind], field) {
				t.Errorf("%s of %s %s is %s", field, kind, described.Get("name"), value)
			}
		}
	}
}
