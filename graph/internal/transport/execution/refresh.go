package execution

import (
	"bytes"
	"context"

	"github.com/pitboard/pitboard/graph/internal/transport/admission"
	"github.com/pitboard/pitboard/graph/internal/transport/document"
)

// A State is where a subscription stands, when the transport has run it again.
type State struct {
	// Result is all that a subscriber needs, whatever they were sent before.
	Result
	// Memory is nil unless the subscription sends differences. It is for the next run.
	Memory any
	// Step leads to this state from the one whose memory the run was given. It is
	// an encoded result, or nil if nothing differs.
	Step []byte
}

// Refresh runs a subscription anonymously, charges nobody, and returns its state
// for each of the players. One that is not personal takes one player, whose id is ignored.
func (e *Executor) Refresh(ctx context.Context, op *document.Operation, players []string, memory any) []State {
	r := &run{recalled: memory}
	if !op.Personal() {
		return []State{e.first(ctx, op, admission.Caller{}, r)}
	}
	return e.fillFor(ctx, op, players, r)
}

// Remember makes a subscription one of differences. Its resolver passes what it has
// found, and is given what it found the last time, or nil. It then sends the whole
// as its first result and, if the two differ, the difference as its second.
func Remember(ctx context.Context, found any) (last any) {
	r := runOf(ctx)
	r.remembered = found
	return r.recalled
}

// state completes the first result of a run.
func (r *run) state(ctx context.Context, whole Result, next func() (Result, bool)) State {
	if r.remembered == nil || whole.Failed() {
		return State{Result: whole}
	}
	whole.Data = bytes.Clone(whole.Data)
	s := State{Result: whole, Memory: r.remembered}
	switch step, differs := next(); {
	case len(step.Errors) > 0, ctx.Err() != nil:
		s.Step = whole.Encode("") // The difference is lost, and the whole leads to the same state.
	case differs:
		s.Step = step.Encode("")
	}
	return s
}
