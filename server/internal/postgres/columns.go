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
func jsonColumn[T, V any](tx *Tx, items []T, value func(T) V) [][]byte {
	return column(items, func(item T) []byte { return tx.toJSON(value(item)) })
}

func (tx *Tx) toJSON(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		tx.check(fmt.Errorf("encode a %T for the database: %w", v, err))
	}
	return encoded
}

// fromJSON decodes a column that may be null, which leaves v as it is.
func fromJSON(stored []byte, v any) error {
	if stored == nil {
		return nil
	}
	return json.Unmarshal(stored, v)
}

// orZero decodes a column that may be null.
func orZero[T any](nullable *T) (value T) {
	if nullable != nil {
		value = *nullable
	}
	return value
}

func int64s(ids []domain.PlayerID) []int64 {
	return column(ids, func(id domain.PlayerID) int64 { return int64(id) })
}

func playerIDs(ids []int64) []domain.PlayerID {
	return column(ids, func(id int64) domain.PlayerID { return domain.PlayerID(id) })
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

// paged decodes the rows of a query that reads n pages at once. Each row says
// which of the pages it belongs to.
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
