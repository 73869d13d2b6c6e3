package leaderboard

import (
	"context"

	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

// A family loads one sort of subject for the engine, and asks domain where each stands.
type family interface {
	// named returns the members that a part of the outbox names.
	named(Pending) []string
	byMember(ctx context.Context, from Roster, members []string) ([]engine.Subject, error)
	after(ctx context.Context, from Roster, member string, limit int) ([]engine.Subject, error)
}

// families finds each family by what the engine was told of it.
type families map[*engine.Family]family

// source is a [Roster] as the engine needs it.
type source struct {
	roster   Roster
	families families
}

func (s source) Subjects(ctx context.Context, f *engine.Family, members []string) ([]engine.Subject, error) {
	return s.families[f].byMember(ctx, s.roster, members)
}

func (s source) SubjectsAfter(ctx context.Context, f *engine.Family, after string, limit int) ([]engine.Subject, error) {
	return s.families[f].after(ctx, s.roster, after, limit)
}

// database is a [Record] as the engine needs it.
type database struct {
	source
	record Record
	boards *Boards
}

func (d database) Progress(ctx context.Context) (engine.Progress, error) {
	progress, err := d.record.Progress(ctx)
	return engine.Progress(progress), err
}

func (d database) Refresh(ctx context.Context) (changed bool, err error) {
	return d.boards.refreshMarques(ctx, d.record)
}

func (d database) Lead(ctx context.Context) (engine.Lease, bool, error) {
	held, ok, err := d.record.Lead(ctx)
	return lease{held, source{held, d.families}}, ok, err
}

// lease is a [Lease] as the engine needs it.
type lease struct {
	Lease
	source
}

func (l lease) Pending(ctx context.Context, members int) (engine.Pending, error) {
	pending, err := l.Lease.Pending(ctx, members)
	named := make(map[*engine.Family][]string, len(l.families))
	for declared, f := range l.families {
		named[declared] = f.named(pending)
	}
	return engine.Pending{Rows: pending.Rows, Members: named, More: pending.More}, err
}

// each returns one value for each item.
func each[T, V any](items []T, value func(T) V) []V {
	values := make([]V, len(items))
	for i, item := range items {
		values[i] = value(item)
	}
	return values
}

// first returns the first item, or nil.
func first[T any](items []T, err error) (*T, error) {
	if len(items) == 0 {
		return nil, err
	}
	return &items[0], err
}

// only returns the answer to a list of one question.
func only[T any](answers []T, err error) (answer T, _ error) {
	if err != nil {
		return answer, err
	}
	return answers[0], nil
}
