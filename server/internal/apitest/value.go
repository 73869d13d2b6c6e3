package apitest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
)

// Value is a piece of a response. Asking for a field that was not selected, or
// for the wrong type, panics, so that a slip in a test cannot pass as null.
type Value struct{ v any }

// UnmarshalJSON implements [json.Unmarshaler].
func (v *Value) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &v.v) }

// Get follows a path such as "board.entries.nodes.0.rank". Whatever lies below
// a null, or past the end of a list, is null.
func (v Value) Get(path string) Value {
	for step := range strings.SplitSeq(path, ".") {
		switch parent := v.v.(type) {
		case nil:
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil {
				panic(fmt.Sprintf("%q in %q is no index into %v", step, path, v))
			}
			if v.v = nil; i < len(parent) {
				v.v = parent[i]
			}
		default:
			child, selected := as[map[string]any](v)[step]
			if !selected {
				panic(fmt.Sprintf("%q in %q is no field of %v", step, path, v))
			}
			v.v = child
		}
	}
	return v
}

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v.v == nil }

// String returns a string as it is, and any other value as JSON with sorted keys.
func (v Value) String() string {
	if s, ok := v.v.(string); ok {
		return s
	}
	text, _ := json.Marshal(v.v) // It was decoded from JSON.
	return string(text)
}

// Float returns a number.
func (v Value) Float() float64 { return as[float64](v) }

// Int returns a whole number.
func (v Value) Int() int { return int(v.Float()) }

// Bool returns a boolean.
func (v Value) Bool() bool { return as[bool](v) }

// List returns a list's items, and none for null.
func (v Value) List() []Value {
	if v.IsNull() {
		return nil
	}
	items := make([]Value, 0, len(as[[]any](v)))
	for _, item := range as[[]any](v) {
		items = append(items, Value{item})
	}
	return items
}

// Strings returns [Value.String] of what a path leads to in each of a list's items.
func (v Value) Strings(path string) []string {
	var texts []string
	for _, item := range v.List() {
		texts = append(texts, item.Get(path).String())
	}
	return texts
}

func as[T any](v Value) T {
	t, ok := v.v.(T)
	if !ok {
		panic(fmt.Sprintf("%v is no %T", v, t))
	}
	return t
}
