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

// inputs is what a document's arguments say about its values. With it, an
// error names the same field whether the value came inline or as a variable.
type inputs struct {
	seen        map[*ast.Field]bool
	usedAt      map[string]ast.Path // the first argument path at which each variable stands
	externalIDs map[string]bool     // the variables that stand for an externalId
	uses        variableUses
	fault       error // the first inline value that cannot be taken
}

func (in *inputs) note(field *ast.Field) {
	if len(field.Arguments) == 0 || in.seen[field] {
		return
	}
	if in.seen == nil {
		in.seen, in.usedAt, in.externalIDs = map[*ast.Field]bool{}, map[string]ast.Path{}, map[string]bool{}
	}
	in.seen[field] = true
	for _, argument := range field.Arguments {
		in.noteValue(argument.Value, ast.Path{ast.PathName(argument.Name)})
	}
}

func (in *inputs) noteValue(value *ast.Value, path ast.Path) {
	switch value.Kind {
	case ast.Variable:
		if path[len(path)-1] == ast.PathName(externalID) {
			in.externalIDs[value.Raw] = true
		}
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
	if name, found := in.uses.nullWhereRequired(definition, variables); found {
		return nil, domain.Invalid(in.field(name, nil), "cannot be null; leave $%s out to get the default", name)
	}
	for _, declared := range definition.VariableDefinitions {
		name := declared.Variable
		if path, problem := findProblem(schema, declared.Type, in.externalIDs[name], variables[name]); problem != "" {
			slices.Reverse(path)
			return nil, domain.Invalid(in.field(name, path), "%s", problem)
		}
	}
	return variables, nil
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
