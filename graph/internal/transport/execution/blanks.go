package execution

import (
	"bytes"
	"context"
	"io"
	"strconv"
	"sync"

	"github.com/99designs/gqlgen/graphql"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// blankMark stands on each side of a blank's number. JSON holds no such byte.
const blankMark = "\x00"

// blanks lets one execution of a personal operation serve many players. It leaves
// a numbered blank in the data for each field that shows the player, and then fills
// in a copy of the data for each of them.
type blanks struct {
	op      *document.Operation
	players []string

	mu       sync.Mutex
	byNumber map[string]*Blank
}

// A Blank is a field that its resolver is to give for many players, and not for the one in its argument.
type Blank struct {
	Players []string
	// The resolver sets Write, which writes the field's JSON for the player at an index, and
	// Fields, the most fields that this may hold. The value that it returns is ignored.
	Write  func(w *bytes.Buffer, player int)
	Fields int
}

type blankKey struct{}

// BlankOf returns nil unless the field being resolved is one that makes an operation personal.
func BlankOf(ctx context.Context) *Blank {
	blank, _ := ctx.Value(blankKey{}).(*Blank)
	return blank
}

// executePersonal runs a query together with all that differ from it only in their player.
func (e *Executor) executePersonal(ctx context.Context, op *document.Operation) Result {
	states, err := e.personal.Get(ctx, op.Key(), op)
	if err != nil {
		return e.Failure(ctx, err)
	}
	e.Repeat(ctx, states[0].Result)
	return states[0].Result
}

func (e *Executor) executeAlike(ctx context.Context, _ document.Key, ops []*document.Operation) ([]State, error) {
	players := make([]string, len(ops))
	for i, op := range ops {
		players[i], _ = op.Player()
	}
	return e.fillFor(ctx, ops[0], players, &run{gathered: true}), nil
}

// fillFor runs a personal operation once, anonymously, and returns each player's copy. Its errors are the same for all.
func (e *Executor) fillFor(ctx context.Context, op *document.Operation, players []string, r *run) []State {
	r.blanks = &blanks{op: op, players: players, byNumber: map[string]*Blank{}}
	shared := e.first(ctx, op, admission.Caller{}, r).Result
	parts := bytes.Split(shared.Data, []byte(blankMark))
	states := make([]State, len(players))
	size := 0 // of the copy before, which is much like the next
	for player := range states {
		states[player].Result = shared
		if len(parts) == 1 {
			continue
		}
		data := bytes.NewBuffer(make([]byte, 0, max(size+size/8, len(shared.Data))))
		for i, part := range parts {
			if i%2 == 0 {
				data.Write(part)
			} else {
				r.blanks.byNumber[string(part)].Write(data, player)
			}
		}
		states[player].Data, size = data.Bytes(), data.Len()
	}
	return states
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
	number := strconv.Itoa(len(b.byNumber))
	b.byNumber[number] = blank
	return graphql.WriterFunc(func(w io.Writer) {
		_, _ = io.WriteString(w, blankMark+number+blankMark) // gqlgen writes to memory.
	}), nil
}
