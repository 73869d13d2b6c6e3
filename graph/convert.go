package graph

import (
	"cmp"
	"fmt"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// The domain says "none" with a zero value, and the schema with null.

func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return new(v)
}

// valueOr gives an explicit null the same default as an argument left out.
func valueOr[T any](v *T, fallback T) T {
	if v == nil {
		return fallback
	}
	return *v
}

// sentText reads a field of an edit: nil if it was left out, and an empty text for null.
func sentText(field graphql.Omittable[*string]) *string {
	if !field.IsSet() {
		return nil
	}
	return new(valueOr(field.Value(), ""))
}

// enumOrNull converts a domain value whose name is that in the schema, or empty for none.
func enumOrNull[E ~string, V fmt.Stringer](v V) *E { return orNull(E(v.String())) }

func divisionModel(d racing.Division) model.Division { return model.Division(d.String()) }

func divisionInput(d *model.Division) *racing.Division {
	if d == nil {
		return nil
	}
	var division racing.Division
	_ = division.UnmarshalText([]byte(*d)) // gqlgen admits only the enum's names.
	return &division
}

// eachInput converts the items of the list argument at a field, blaming an
// error on the item's index.
func eachInput[T, V any](field string, items []T, convert func(T) (V, error)) ([]V, error) {
	converted := make([]V, len(items))
	for i, item := range items {
		var err error
		if converted[i], err = convert(item); err != nil {
			return nil, domain.Under(err, "%s[%d]", field, i)
		}
	}
	return converted, nil
}

// batchInput is [eachInput] for a list that the limit on batches applies to.
func batchInput[T, V any](field string, items []T, convert func(T) (V, error)) ([]V, error) {
	if err := domain.CheckCount(field, len(items), domain.MaxBatch, "items in a batch"); err != nil {
		return nil, err
	}
	return eachInput(field, items, convert)
}

// playerInput reads the id of a player who must exist.
func playerInput(field, text string) (domain.PlayerID, error) {
	if id, ok := domain.ParsePlayerID(text); ok {
		return id, nil
	}
	return 0, cmp.Or(domain.CheckText(field, text, domain.MaxIDLength), domain.NoSuchPlayer(field, text))
}

// optionalPlayerInput is [playerInput] where null means nobody.
func optionalPlayerInput(field string, text *string) (domain.PlayerID, error) {
	if text == nil {
		return 0, nil
	}
	return playerInput(field, *text)
}

func int32s(values []int) []int32 { return slice.Map(values, func(v int) int32 { return int32(v) }) }
