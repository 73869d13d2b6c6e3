package execution

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// blankMark stands on each side of a blank's number. JSON holds no such byte.
const blankMark = "\x00"

// blanks lets one execution of a personal subscription serve many players. It leaves
// a numbered blank in the data for each field that shows the player, and then fills
// in a copy of the data for each of them.
type blanks struct {
	op      *document.Operation
	players []string

	mu     sync.Mutex
	values map[string][]graphql.Marshaler // by the blank's number, one for each player
}

// A Blank is a field that its resolver is to give for many players, and not for the one in its argument.
type Blank struct {
	Players []string
	// The resolver sets Values to the field's JSON for each of the players, and Fields
	// to the most fields that one of those may hold. The value that it returns is ignored.
	Values []graphql.Marshaler
	Fields int
}

type blankKey struct{}

// BlankOf returns nil unless the field being resolved is one that makes a subscription personal.
func BlankOf(ctx context.Context) *Blank {
	blank, _ := ctx.Value(blankKey{}).(*Blank)
	return blank
}

// leave resolves a field for all the players, and returns the mark that stands for it.
func (b *blanks) leave(ctx context.Context, resolve graphql.Resolver) (any, error) {
	blank := &Blank{Players: b.players}
	if _, err := resolve(context.WithValue(ctx, blankKey{}, blank)); err != nil {
		return nil, err
	}
	runOf(ctx).work.Add(int64(blank.Fields * document.FieldCost))
	b.mu.Lock()
	defer b.mu.Unlock()
	number := strconv.Itoa(len(b.values))
	b.values[number] = blank.Values
	return graphql.WriterFunc(func(w io.Writer) {
		_, _ = io.WriteString(w, blankMark+number+blankMark) // gqlgen writes to memory.
	}), nil
}

// fill returns each player's copy of a result. Its errors are the same for all.
func (b *blanks) fill(shared Result) []State {
	parts := bytes.Split(shared.Data, []byte(blankMark))
	states := make([]State, len(b.players))
	var data bytes.Buffer
	for player := range states {
		states[player].Result = shared
		if len(parts) == 1 {
			continue
		}
		data.Reset()
		for i, part := range parts {
			if i%2 == 0 {
				data.Write(part)
			} else {
				b.values[string(part)][player].MarshalGQL(&data)
			}
		}
		states[player].Data = bytes.Clone(data.Bytes())
	}
	return states
}
