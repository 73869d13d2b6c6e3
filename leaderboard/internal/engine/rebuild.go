package engine

import (
	"context"
	"slices"
	"time"
)

// rebuildPoll is how often [Engine.Rebuild] asks whether it is done.
const rebuildPoll = 50 * time.Millisecond

// Rebuild has the projector, on whichever node it runs, copy the whole database
// anew. The old copy goes on serving, if Redis has room for both. Rebuild returns
// when the new one serves, with the number of a family's members who are on a board.
func (e *Engine) Rebuild(ctx context.Context, counted *Family) (members int, err error) {
	s, _, err := e.inspect(ctx)
	if err != nil {
		return 0, unavailable(err)
	}
	condemned := max(s.batch, e.knownBatch.Load())
	for s.live <= condemned {
		if !pause(ctx, rebuildPoll) {
			return 0, unavailable(ctx.Err())
		}
		// The request is written again if Redis loses it or another caller overwrites it.
		var request []command
		if s.condemned < condemned {
			request = append(request, command{"HSET", e.keys.state(), "condemned", condemned})
		}
		if s, _, err = e.inspect(ctx, request...); err != nil {
			return 0, unavailable(err)
		}
	}
	_, replies, err := e.inspect(ctx, command{"HLEN", e.keys.in(s.live, counted.Prefix+rowsKey)})
	if err != nil {
		return 0, unavailable(err)
	}
	return replies.at(0).int(), e.WaitReady(ctx)
}

type rebuildReason string

const (
	reasonLost        rebuildReason = "lost"
	reasonInterrupted rebuildReason = "interrupted"
	reasonRules       rebuildReason = "rules"
	reasonRequested   rebuildReason = "requested"
)

// judge says why a copy needs rebuilding, if it does, given the last batch
// that the database has committed. Unless it is lost, the copy is served meanwhile.
func judge(found state, committed int64, rules string, kinds []string) rebuildReason {
	switch {
	case found.live == 0 || found.batch < committed || found.batch > committed+1:
		return reasonLost
	case found.batch > committed || found.building != 0:
		// One batch ahead, the last projector most likely died between its two
		// writes. But the database may have been rolled back by that much instead.
		return reasonInterrupted
	case found.rules != rules || slices.ContainsFunc(kinds, func(kind string) bool { return !slices.Contains(found.kinds, kind) }):
		return reasonRules
	default:
		return ""
	}
}

func (p *projector) beginRebuild(next *state, reason rebuildReason) {
	next.building, next.unscanned, next.scanned = next.batch, p.families, ""
	p.metrics.rebuilds.WithLabelValues(string(reason)).Inc()
	p.metrics.rebuilding.Set(1)
	p.log.Info("rebuilding the boards", "reason", reason)
}

// continueScan returns the next subjects to copy, if it is their family's turn.
func (p *projector) continueScan(ctx context.Context, f *Family, next *state) ([]Subject, error) {
	if len(next.unscanned) == 0 || next.unscanned[0] != f {
		return nil, nil
	}
	scanned, err := p.lease.SubjectsAfter(ctx, f, next.scanned, scanShare)
	if len(scanned) < scanShare {
		next.unscanned, next.scanned = next.unscanned[1:], ""
	} else {
		next.scanned = scanned[len(scanned)-1].Member
	}
	return scanned, err
}

// finishRebuild has the new generation take over if every family has been scanned, and reports whether it does.
func (p *projector) finishRebuild(next *state) bool {
	if next.building == 0 || len(next.unscanned) > 0 {
		return false
	}
	next.live, next.building, next.kinds = next.building, 0, addedKinds(p.families)
	return true
}
