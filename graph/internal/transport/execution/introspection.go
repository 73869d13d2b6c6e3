package execution

import (
	"slices"

	"github.com/99designs/gqlgen/graphql"
	"github.com/99designs/gqlgen/graphql/introspection"
)

// kindsWith lists the kinds of type to which a field of __Type applies.
var kindsWith = map[string][]string{
	"fields":        {"OBJECT", "INTERFACE"},
	"interfaces":    {"OBJECT", "INTERFACE"},
	"possibleTypes": {"INTERFACE", "UNION"},
	"enumValues":    {"ENUM"},
	"inputFields":   {"INPUT_OBJECT"},
	"isOneOf":       {"INPUT_OBJECT"},
}

// inapplicable reports a field of introspection that the specification makes
// null, where gqlgen would give an empty list or false.
func inapplicable(field *graphql.FieldContext) bool {
	if field == nil || field.Object != "__Type" {
		return false
	}
	kinds, limited := kindsWith[field.Field.Name]
	described, ok := field.Parent.Result.(*introspection.Type)
	return limited && ok && !slices.Contains(kinds, described.Kind())
}

// withoutDefer takes @defer out of introspection's list of directives, and returns any
// other value as it is. gqlparser adds @defer to every schema, but validation refuses it.
func withoutDefer(value any) any {
	if directives, ok := value.([]introspection.Directive); ok {
		return slices.DeleteFunc(directives, func(d introspection.Directive) bool { return d.Name == "defer" })
	}
	return value
}
