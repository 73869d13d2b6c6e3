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

type cell func(io.Writer, *model.BoardEntry)

var flatCells = map[string]cell{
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

// flatRows returns the JSON writer of a field's value and the number of fields
// in it, or nil unless that is a list of rows with only flat fields selected.
func flatRows(ctx context.Context, value any) (graphql.Marshaler, int) {
	rows, ok := value.([]*model.BoardEntry)
	if !ok {
		return nil, 0
	}
	fields := graphql.CollectFieldsCtx(ctx, []string{"BoardEntry"})
	keys, cells := make([]string, len(fields)), make([]cell, len(fields))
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
