package document

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/pitboard/pitboard/domain"
)

// PostgreSQL's text cannot hold NUL, so every string with one is refused here.
const nulProblem = "cannot hold a NUL character"

// inputs is what a document's arguments say about its values. With it, an
// error names the same field whether the value came inline or as a variable.
type inputs struct {
	seen   map[*ast.Field]bool
	usedAt map[string]ast.Path // the first argument path at which each variable stands
	fault  error               // the first inline value that cannot be taken
}

func (in *inputs) note(field *ast.Field) {
	if len(field.Arguments) == 0 || in.seen[field] {
		return
	}
	if in.seen == nil {
		in.seen, in.usedAt = map[*ast.Field]bool{}, map[string]ast.Path{}
	}
	in.seen[field] = true
	for _, argument := range field.Arguments {
		in.noteValue(argument.Value, ast.Path{ast.PathName(argument.Name)})
	}
}

func (in *inputs) noteValue(value *ast.Value, path ast.Path) {
	switch value.Kind {
	case ast.Variable:
		if in.usedAt[value.Raw] == nil {
			in.usedAt[value.Raw] = slices.Clone(path)
		}
	case ast.ListValue:
		for i, child := range value.Children {
			in.noteValue(child.Value, append(path, ast.PathIndex(i)))
		}
	case ast.ObjectValue:
		for _, child := range value.Children {
			in.noteValue(child.Value, append(path, ast.PathName(child.Name)))
		}
	default:
		if in.fault != nil {
			return
		}
		if _, err := value.Value(nil); err != nil {
			in.fault = domain.Invalid(path.String(), "is a number out of range")
		} else if strings.ContainsRune(value.Raw, 0) {
			in.fault = domain.Invalid(path.String(), nulProblem)
		}
	}
}

// coerce checks a request's variables against their declarations, and fills in defaults.
func (in *inputs) coerce(schema *ast.Schema, definition *ast.OperationDefinition, sent map[string]any) (map[string]any, error) {
	dropZeroFractions(sent)
	variables, err := validator.VariableValues(schema, definition, sent)
	if err != nil {
		// The path is "variable", the variable's name, then the way into its value.
		if e, ok := errors.AsType[*gqlerror.Error](err); ok && len(e.Path) >= 2 {
			// The validator calls a json.Number a string.
			if number, ok := valueAt(sent, e.Path[1:]).(json.Number); ok {
				e.Message = strings.Replace(e.Message, "use string", "use the number "+number.String(), 1)
			}
			return nil, domain.Invalid(in.field(fmt.Sprint(e.Path[1]), e.Path[2:]), "%s", e.Message)
		}
		return nil, domain.Invalid("variables", "%v", err)
	}
	for _, declared := range definition.VariableDefinitions {
		if path, found := findNUL(variables[declared.Variable]); found {
			slices.Reverse(path)
			return nil, domain.Invalid(in.field(declared.Variable, path), nulProblem)
		}
	}
	return variables, nil
}

// dropZeroFractions makes 3 of 3.0, in place. JSON has one kind of number, and
// some game engines write all of them with a point.
func dropZeroFractions(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, fraction, found := strings.Cut(value.String(), "."); found && strings.Trim(fraction, "0") == "" {
			return json.Number(whole)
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

// valueAt follows a path into decoded JSON, as far as it leads.
func valueAt(value any, path ast.Path) any {
	for _, step := range path {
		switch parent := value.(type) {
		case []any:
			if i, ok := step.(ast.PathIndex); ok && int(i) < len(parent) {
				value = parent[i]
			}
		case map[string]any:
			if name, ok := step.(ast.PathName); ok {
				value = parent[string(name)]
			}
		}
	}
	return value
}

// field names a place inside a variable by the argument that the variable feeds.
func (in *inputs) field(variable string, inside ast.Path) string {
	at := in.usedAt[variable]
	if at == nil {
		at = ast.Path{ast.PathName(variable)}
	}
	return slices.Concat(at, inside).String()
}

// findNUL returns the path, innermost step first, of a string that holds NUL.
func findNUL(value any) (ast.Path, bool) {
	switch value := value.(type) {
	case string:
		return nil, strings.ContainsRune(value, 0)
	case []string: // a lone value sent for a list is wrapped in a slice of its own type
		return findNULInList(value)
	case []map[string]any:
		return findNULInList(value)
	case []any:
		return findNULInList(value)
	case map[string]any:
		for name, member := range value {
			if path, found := findNUL(member); found {
				return append(path, ast.PathName(name)), true
			}
		}
	}
	return nil, false
}

func findNULInList[T any](list []T) (ast.Path, bool) {
	for i, item := range list {
		if path, found := findNUL(item); found {
			return append(path, ast.PathIndex(i)), true
		}
	}
	return nil, false
}
