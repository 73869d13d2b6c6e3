package web

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

var repository = os.DirFS("../../..")

func read(t *testing.T, name string) string {
	t.Helper()
	content, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// validate checks GraphQL documents, keyed by where they stand, against the schema.
func validate(t *testing.T, documents map[string]string) {
	t.Helper()
	if len(documents) == 0 {
		t.Fatal("found no document to validate")
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Name: "schema.graphqls", Input: read(t, "schema.graphqls")})
	for place, document := range documents {
		parsed, errs := gqlparser.LoadQueryWithRules(schema, document, nil)
		if len(errs) > 0 {
			t.Errorf("%s: %v", place, errs)
		} else if len(parsed.Operations) == 0 {
			t.Errorf("%s holds no operation", place)
		}
	}
}

func TestThePlaygroundsExamplesFitTheSchema(t *testing.T) {
	documents := map[string]string{}
	walk("examples", func(name string, content []byte) { documents[name] = string(content) })
	validate(t, documents)
}

// The scripts' operations share fragments across files, so they are checked as one document.
func TestThePagesOperationsFitTheSchema(t *testing.T) {
	literal := regexp.MustCompile("/\\* GraphQL \\*/ `([^`]+)`")
	interpolation := regexp.MustCompile(`\$\{\w+\}`)
	var all strings.Builder
	walk("assets/js", func(_ string, content []byte) {
		for _, match := range literal.FindAllSubmatch(content, -1) {
			all.Write(interpolation.ReplaceAll(match[1], nil))
			all.WriteByte('\n')
		}
	})
	validate(t, map[string]string{"assets/js": all.String()})
}
