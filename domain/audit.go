package domain

import (
	"context"
	"reflect"
)

// A Warrant says which key is acting, through which mutation, and why. It travels
// in the context, so that a use case that players and staff share has one signature.
type Warrant struct {
	Key    Key
	Action string
	// Reason may be empty.
	Reason string
}

type warrantKey struct{}

// WithWarrant returns a context whose acts are logged under w.
func WithWarrant(ctx context.Context, w Warrant) context.Context {
	return context.WithValue(ctx, warrantKey{}, w)
}

// WarrantOf reports false unless a key is acting in ctx.
func WarrantOf(ctx context.Context) (Warrant, bool) {
	w, ok := ctx.Value(warrantKey{}).(Warrant)
	return w, ok
}

// Facts are values by name, which the audit log shows as a JSON object. Use the API's names.
type Facts map[string]any

// An Act is what staff did to one thing.
type Act struct {
	// Subject is the thing's id, as the API shows it.
	Subject string
	// Players are those whom the act concerns. The deletion of any of them
	// removes Before, After and the reason from the log.
	Players []PlayerID
	// Before and After may be nil. If the subject is a player, they are part of
	// that player's export, and so must tell nothing of another.
	Before, After Facts
}

// ActOn returns an act whose subject is a player.
func ActOn(player PlayerID, before, after Facts) Act {
	return Act{Subject: player.String(), Players: []PlayerID{player}, Before: before, After: after}
}

// Idle reports whether the act left its subject as it was, as a repeated request does.
func (a Act) Idle() bool { return a.Before != nil && reflect.DeepEqual(a.Before, a.After) }
