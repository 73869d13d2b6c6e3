package document

import (
	"flag"
	"fmt"
	"log"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line still overrides it.
		log.Fatal(err)
	}
	m.Run()
}

var testSchema = gqlparser.MustLoadSchema(&ast.Source{Input: `
	type Query { page: Page }
	type Mutation { record(items: [Note!]!): Connection }
	input Note { text: String }
	type Page {
		size: Int
		pages: [Page!]
		entries(first: Int, last: Int): Connection
		history(first: Int = 25): Connection
		around(radius: Int = 5): [Page!]
		among(players: [ID!]!): [Page!]
		distribution(width: Int = 50): [Page!]
	}
	type Connection { nodes: [Page!]  total: Int }
`})

var studio = admission.Caller{Principal: admission.Principal{Kind: admission.Studio}}

func cost(t *testing.T, query string, variables map[string]any) int {
	t.Helper()
	op, err := NewChecker(testSchema).Check(studio, &Params{Query: query, Variables: variables})
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	return op.Cost
}

func TestCostCountsPagesAliasesFragmentsAndNesting(t *testing.T) {
	for query, want := range map[string]int{
		`{page{size}}`:                                                         2,
		`{a:page{size} b:page{size}}`:                                          4,
		`{page{pages{size}}}`:                                                  2 + 10,
		`{page{entries(first:7){total nodes{size}}}}`:                          28 + 7,
		`{page{entries(last:7){a:nodes{size} b:nodes{size}}}}`:                 28 + 14,
		`{page{entries(first:7){total}}}`:                                      27 + 7,
		`{page{entries{nodes{size}}}}`:                                         27 + 100,
		`{page{entries(first:-9){nodes{size}}}}`:                               27 + 1,
		`{page{history(first:null){nodes{size}}}}`:                             27 + 25,
		`{page{around(radius:3){size}}}`:                                       26 + 7,
		`{page{among(players:[1,2,3]){size}}}`:                                 26 + 3,
		`{page{distribution(width:10){size}}}`:                                 26 + 300,
		`{page{around{around{size}}}}`:                                         26 + 11*(25+11),
		`{page{entries(first:7){...C}}} fragment C on Connection{nodes{size}}`: 27 + 7,
		`mutation{record(items:[{},{}]){nodes{size}}}`:                         501 + 2,
	} {
		if got := cost(t, query, nil); got != want {
			t.Errorf("%s costs %d, want %d", query, got, want)
		}
	}
}

func TestCostIsTheSameInlineAsByVariable(t *testing.T) {
	const selection = `{page{entries(first:%v){nodes{around(radius:%v){size}}} among(players:%v){size}}}`
	rapid.Check(t, func(rt *rapid.T) {
		first, radius := rapid.IntRange(-5, 200).Draw(rt, "first"), rapid.IntRange(-5, 60).Draw(rt, "radius")
		players := rapid.SliceOf(rapid.Just[any](1)).Draw(rt, "players")
		inline := cost(t, fmt.Sprintf(selection, first, radius, players), nil)
		byVariable := cost(t, "query($f:Int $r:Int $p:[ID!]!)"+fmt.Sprintf(selection, "$f", "$r", "$p"),
			map[string]any{"f": first, "r": fmt.Sprint(radius), "p": append([]any{}, players...)})
		if inline != byVariable {
			rt.Fatalf("inline %d, by variable %d", inline, byVariable)
		}
	})
}
