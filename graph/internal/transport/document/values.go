package document

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

const (
	// PostgreSQL's text cannot hold NUL, so every string with one is refused here.
	nulProblem = "cannot hold a NUL character"
	// Floating point rounds long ids, so such a number could name somebody else.
	floatProblem = "is an id, and cannot be a floating-point number; send it as a string"

	// externalID is the name of the inputs that hold an id, though their type is String.
	externalID = "externalId"

	// exactBits is the size of the whole numbers that floating point keeps exactly, with their sign.
	exactBits = 54
)

// dropZeroFractions makes 3 of 3.0, in place. JSON has one kind of number, and
// some game engines write all of them with a point. A number that is long enough
// to have been rounded keeps its point.
func dropZeroFractions(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, fraction, found := strings.Cut(value.String(), "."); found && strings.Trim(fraction, "0") == "" {
			if _, err := strconv.ParseInt(whole, 10, exactBits); err == nil {
				return json.Number(whole)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = dropZeroFractions(item)
		}
	case map[string]any:
		for name, member := range value {
			value[name] = dropZeroFractions(member)
		}
	}
	return value
}

// findProblem looks in a value that fits its type for what Pitboard still cannot
// take. It returns the path to that, innermost step first, and what is wrong.
func findProblem(schema *ast.Schema, typ *ast.Type, isID bool, value any) (ast.Path, string) {
	switch value := value.(type) {
	case string:
		if strings.ContainsRune(value, 0) {
			return nil, nulProblem
		}
	case json.Number:
		if (isID || typ.Name() == "ID") && strings.ContainsAny(value.String(), ".eE") {
			return nil, floatProblem
		}
	case map[string]any:
		for _, field := range schema.Types[typ.Name()].Fields {
			if path, problem := findProblem(schema, field.Type, field.Name == externalID, value[field.Name]); problem != "" {
				return append(path, ast.PathName(field.Name)), problem
			}
		}
	default:
		// A list is not always []any: a lone value sent for one is wrapped in a slice of its own type.
		if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
			for i := range list.Len() {
				if path, problem := findProblem(schema, typ, isID, list.Index(i).Interface()); problem != "" {
					return append(path, ast.PathIndex(i)), problem
				}
			}
		}
	}
	return nil, ""
}
