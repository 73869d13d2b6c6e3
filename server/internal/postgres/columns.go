package postgres

import (
	"encoding/json"
	"fmt"

	"github.com/pitboard/pitboard/domain"
)

// Statements are set-based: each takes an array for each column, and so costs
// one execution however many rows it concerns.

// column returns one value of each item.
func column[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// jsonColumn is [column] for values that are stored as JSON.
func jsonColumn[T, V any](items []T, value func(T) V) ([][]byte, error) {
	values := make([][]byte, len(items))
	for i, item := range items {
		var err error
		if values[i], err = json.Marshal(value(item)); err != nil {
			return nil, fmt.Errorf("encode for the record: %w", err)
		}
	}
	return values, nil
}

// fromJSON decodes a column that may be null, which leaves v as it is.
func fromJSON(stored []byte, v any) error {
	if stored == nil {
		return nil
	}
	return json.Unmarshal(stored, v)
}

func int64s(ids []domain.PlayerID) []int64 {
	return column(ids, func(id domain.PlayerID) int64 { return int64(id) })
}

// keyed decodes the rows of a query into a map.
func keyed[R any, K comparable, V any](rows []R, decode func(R) (V, error), key func(V) K) (map[K]V, error) {
	values := make(map[K]V, len(rows))
	for _, row := range rows {
		v, err := decode(row)
		if err != nil {
			return nil, err
		}
		values[key(v)] = v
	}
	return values, nil
}

// paged sorts the rows of a query for n pages into the page that each names.
func paged[R, V any](n int, rows []R, decode func(R) (page int32, item V, err error)) ([][]V, error) {
	pages := make([][]V, n)
	for _, row := range rows {
		page, item, err := decode(row)
		if err != nil {
			return nil, err
		}
		pages[page] = append(pages[page], item)
	}
	return pages, nil
}

func afters[List, Cursor comparable](pages []domain.Page[List, Cursor]) []Cursor {
	return column(pages, func(p domain.Page[List, Cursor]) Cursor { return p.After })
}

func limits[List, Cursor comparable](pages []domain.Page[List, Cursor]) []int32 {
	return column(pages, func(p domain.Page[List, Cursor]) int32 { return p.Limit })
}

func lists[List, Cursor comparable](pages []domain.Page[List, Cursor]) []List {
	return column(pages, func(p domain.Page[List, Cursor]) List { return p.Of })
}
