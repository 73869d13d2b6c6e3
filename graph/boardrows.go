package graph

import (
	"context"
	"io"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/graph/internal/model"
)

// Boards are most of what is read, and gqlgen spends a goroutine on each row of
// a list and a context on each field. A row's flat fields, those without a
// resolver, can neither wait nor fail. So a list that selects only those is
// written here, with the same bytes that gqlgen would write.

// A cell writes one field of a row.
type cell[Row any] func(io.Writer, *Row)

var playerCells = map[string]cell[model.BoardEntry]{
	"__typename": func(w io.Writer, _ *model.BoardEntry) { writeText(w, new("BoardEntry")) },
	"rank":       func(w io.Writer, e *model.BoardEntry) { graphql.MarshalInt32(e.Rank).MarshalGQL(w) },
	"score":      func(w io.Writer, e *model.BoardEntry) { graphql.MarshalFloat(e.Score).MarshalGQL(w) },
	"percentile": func(w io.Writer, e *model.BoardEntry) { graphql.MarshalFloat(e.Percentile).MarshalGQL(w) },
	"playerId":   func(w io.Writer, e *model.BoardEntry) { writeText(w, &e.PlayerID) },
	"pseudonym":  func(w io.Writer, e *model.BoardEntry) { writeText(w, &e.Pseudonym) },
	"country":    func(w io.Writer, e *model.BoardEntry) { writeText(w, e.Country) },
	"club":       func(w io.Writer, e *model.BoardEntry) { writeText(w, e.Club) },
	"grade":      func(w io.Writer, e *model.BoardEntry) { writeText(w, e.Grade) },
	"tier":       func(w io.Writer, e *model.BoardEntry) { writeText(w, e.Tier) },
}

var creatureCells = map[string]cell[model.CreatureBoardEntry]{
	"__typename": func(w io.Writer, _ *model.CreatureBoardEntry) { writeText(w, new("CreatureBoardEntry")) },
	"rank":       func(w io.Writer, e *model.CreatureBoardEntry) { graphql.MarshalInt32(e.Rank).MarshalGQL(w) },
	"score":      func(w io.Writer, e *model.CreatureBoardEntry) { graphql.MarshalFloat(e.Score).MarshalGQL(w) },
	"creatureId": func(w io.Writer, e *model.CreatureBoardEntry) { writeText(w, &e.CreatureID) },
	"name":       func(w io.Writer, e *model.CreatureBoardEntry) { writeText(w, &e.Name) },
	"class":      func(w io.Writer, e *model.CreatureBoardEntry) { writeText(w, e.Class) },
}

// flatRows returns the JSON writer of a field's value and the number of fields
// in it, or nil unless that is a list of rows with only flat fields selected.
func flatRows(ctx context.Context, value any) (graphql.Marshaler, int) {
	switch rows := value.(type) {
	case []*model.BoardEntry:
		return writeRows(graphql.CollectFieldsCtx(ctx, []string{"BoardEntry"}), playerCells, rows)
	case []*model.CreatureBoardEntry:
		return writeRows(graphql.CollectFieldsCtx(ctx, []string{"CreatureBoardEntry"}), creatureCells, rows)
	}
	return nil, 0
}

func writeRows[Row any](fields []graphql.CollectedField, flatCells map[string]cell[Row], rows []*Row) (graphql.Marshaler, int) {
	keys, cells := make([]string, len(fields)), make([]cell[Row], len(fields))
	for i, field := range fields {
		if cells[i] = flatCells[field.Name]; cells[i] == nil {
			return nil, 0
		}
		keys[i] = `"` + field.Alias + `":` // A GraphQL name needs no escaping.
		if i > 0 {
			keys[i] = "," + keys[i]
		}
	}

	list := make(graphql.Array, len(rows))
	for n, row := range rows {
		list[n] = graphql.WriterFunc(func(w io.Writer) {
			writeRaw(w, "{")
			for i, write := range cells {
				writeRaw(w, keys[i])
				write(w, row)
			}
			writeRaw(w, "}")
		})
	}
	return list, len(rows) * len(cells)
}

func writeText[T ~string](w io.Writer, text *T) {
	if text == nil {
		graphql.Null.MarshalGQL(w)
		return
	}
	graphql.MarshalString(string(*text)).MarshalGQL(w)
}

func writeRaw(w io.Writer, json string) { _, _ = io.WriteString(w, json) } // gqlgen writes to memory.
