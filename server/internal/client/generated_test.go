package client_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
)

// genqlient sends an unset field as "" or 0 unless the operation says otherwise,
// so a field that is added to the schema would reach the server with a wrong value.
func TestOptionalInputFieldsAreLeftOutWhenUnset(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	schema := gqlparser.MustLoadSchema(&ast.Source{Input: read("../../../schema.graphqls")})
	checked := 0
	for _, match := range regexp.MustCompile(`(?s)\ntype (\w+) struct \{(.*?)\n\}`).FindAllStringSubmatch(read("generated.go"), -1) {
		input, body := schema.Types[match[1]], match[2]
		if input == nil || input.Kind != ast.InputObject {
			continue
		}
		checked++
		for _, field := range input.Fields {
			optional := !field.Type.NonNull || field.DefaultValue != nil
			if optional && !strings.Contains(body, `json:"`+field.Name+`,omitempty"`) {
				t.Errorf(`add # @genqlient(for: "%s.%s", omitempty: true) to each operation that takes it, and run make generate`, input.Name, field.Name)
			}
		}
	}
	if checked == 0 {
		t.Fatal("generated.go declares no input")
	}
}
