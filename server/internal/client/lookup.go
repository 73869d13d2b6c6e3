package client

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// lookupsPerQuery keeps a look-up within the server's limits on tokens and cost.
const lookupsPerQuery = 50

// A lookup reads a root field that takes one id, for many ids at once.
type lookup struct {
	field, argument string
	// selection is a fragment's type and body.
	selection string
}

// lookUp returns the field's value for each id, in order.
func lookUp[T any](ctx context.Context, c *Client, l lookup, ids []string) ([]T, error) {
	found := make([]T, 0, len(ids))
	for chunk := range slices.Chunk(ids, lookupsPerQuery) {
		var params, fields strings.Builder
		vars := Vars{}
		for i, id := range chunk {
			vars[alias(i)] = id
			fmt.Fprintf(&params, "$%s: ID! ", alias(i))
			fmt.Fprintf(&fields, "%[1]s: %[2]s(%[3]s: $%[1]s) { ...Found } ", alias(i), l.field, l.argument)
		}
		var data map[string]T
		query := fmt.Sprintf("query LookUp(%s) { %s} fragment Found on %s", &params, &fields, l.selection)
		if err := c.Do(ctx, query, vars, &data); err != nil {
			return nil, err
		}
		for i := range chunk {
			found = append(found, data[alias(i)])
		}
	}
	return found, nil
}

func alias(i int) string { return "n" + strconv.Itoa(i) }

// A Ref is an object of which only the id was asked.
type Ref struct{ ID string }
