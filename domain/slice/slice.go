// Package slice has what the standard library's slices lacks.
package slice

import (
	"maps"
	"slices"
)

// Map returns the result of f for each item, in order. It is never nil.
func Map[T, V any](items []T, f func(T) V) []V {
	results := make([]V, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// By returns the items by their keys. Of two with the same key, the later stands.
func By[K comparable, T any](items []T, key func(T) K) map[K]T {
	byKey := make(map[K]T, len(items))
	for _, item := range items {
		byKey[key(item)] = item
	}
	return byKey
}

// Values returns a map's values in any order. Unlike [slices.Collect] it allocates once, which matters for large values.
func Values[K comparable, V any](m map[K]V) []V {
	return slices.AppendSeq(make([]V, 0, len(m)), maps.Values(m))
}
