package engine

import (
	"context"
	"time"
)

const (
	// keysPerScan is how many of Redis's keys one step goes through.
	keysPerScan = 1000
	// sweepGrace keeps an ended board for nodes whose clocks are a little behind.
	sweepGrace = time.Minute
)

// sweeper is the progress of a sweep through the keys, which frees those of former
// generations and of ended periods.
type sweeper struct {
	// keep is what the latest sweep leaves in on. When it changes, a new sweep begins.
	keep struct {
		live, building int64
		periods        int
	}
	// cursor is SCAN's, and empty between sweeps.
	cursor string
}

// sweep takes one small step of the sweep that is under way, if any.
func (p *projector) sweep(ctx context.Context) error {
	s, asOf := &p.sweeper, p.now().Add(-sweepGrace)
	keep := s.keep
	keep.live, keep.building, keep.periods = p.state.live, p.state.building, p.family.periodsAt(asOf)
	if keep != s.keep {
		s.keep, s.cursor = keep, "0"
	}
	if s.cursor == "" {
		return nil
	}

	keys, err := p.scanOn(ctx, &s.cursor, command{"SCAN", s.cursor, "MATCH", string(p.keys) + "*", "COUNT", keysPerScan})
	var unlinks []command
	for i := range keys.len() {
		if key := keys.at(i).text(); p.obsolete(key, asOf) {
			unlinks = append(unlinks, command{"UNLINK", key})
		}
	}
	if len(unlinks) == 0 {
		return err
	}
	// This is safe even if another projector has just taken over, since a key that
	// is obsolete never comes back into use.
	_, err = p.inspectOwn(ctx, unlinks...)
	return err
}

// scanOn runs a call of one of the SCAN commands, and moves its cursor on, or empties it at the end.
func (p *projector) scanOn(ctx context.Context, cursor *string, call command) (found reply, _ error) {
	replies, err := p.inspectOwn(ctx, call)
	if err != nil {
		return reply{}, err
	}
	if *cursor = replies.at(0).at(0).text(); *cursor == "0" {
		*cursor = ""
	}
	return replies.at(0).at(1), nil
}

func (p *projector) obsolete(key string, asOf time.Time) bool {
	generation, name, ok := p.keys.split(key)
	if !ok {
		return false
	}
	return generation != p.state.live && generation != p.state.building || p.family.ended(name, asOf)
}
