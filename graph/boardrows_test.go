package graph

import (
	"testing"

	"github.com/pitboard/pitboard/graph/internal/generated"
)

// The transport makes a blank of any row that selects only scalars, and a blank is written from cells.
func TestEveryScalarOfABoardEntryHasACell(t *testing.T) {
	schema := generated.NewExecutableSchema(generated.Config{}).Schema()
	for _, field := range schema.Types["BoardEntry"].Fields {
		if scalar := schema.Types[field.Type.Name()].IsLeafType(); scalar != (playerCells[field.Name] != nil) {
			t.Errorf("%s is a scalar: %v, and playerCells disagrees", field.Name, scalar)
		}
	}
}
