package engine

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"time"
)

// The most members of a family that one batch takes from each of its sources. Each
// has its own share, so that no backlog of one delays another. They are small because
// Redis answers no reader while it applies a batch.
const (
	outboxShare = 500
	looksShare  = 250
	scanShare   = 250
)

// step projects one batch: members from the outbox, members whose next look is
// due, and the next members of a rebuild. It reports whether more is waiting.
func (p *projector) step(ctx context.Context) (more bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	defer func() {
		// Unrecovered, a panic would end this node, and then each other node as it
		// became the projector and took the same batch.
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	began := time.Now()

	pending, err := p.lease.Pending(ctx, outboxShare)
	if err != nil {
		return false, err
	}
	due, err := p.dueLooks(ctx)
	if err != nil {
		return false, err
	}
	if err := p.sweep(ctx); err != nil {
		return false, err
	}
	next := p.state
	next.batch++
	if next.building == 0 && next.condemned >= next.live {
		p.beginRebuild(&next, reasonRequested)
		return true, p.commit(ctx, next, "", nil, nil)
	}
	news := len(pending.Rows) > 0 || len(due) > 0
	if !news && next.building == 0 {
		return false, nil
	}

	var commands []command
	announced, projected := "", 0
	more = pending.More
	for _, f := range p.families {
		touched := distinct(slices.Concat(pending.Members[f], due[f]))
		changes, count, err := p.changesOf(ctx, f, touched, &next)
		if err != nil {
			return false, err
		}
		commands, projected = slices.Concat(commands, p.removeLooks(f, due[f]), changes), projected+count
		more = more || len(due[f]) >= looksShare
		if f.Announced {
			announced = strings.Join(touched, "")
		}
	}
	swapped := p.finishRebuild(&next)

	notice := ""
	if news || swapped {
		notice = formatNotice(next.batch, announced)
	}
	if err := p.commit(ctx, next, notice, commands, pending.Rows); err != nil {
		return false, err
	}
	if swapped {
		p.metrics.rebuilding.Set(0)
		p.log.Info("the boards are rebuilt")
	}
	p.metrics.projected.Add(float64(projected))
	p.metrics.batchSeconds.Observe(time.Since(began).Seconds())
	return more || next.building != 0, nil
}

// changesOf returns one family's commands of a batch, and how many subjects they
// concern. Touched members are also written to the generation being built, which is
// therefore current when its scan ends.
func (p *projector) changesOf(ctx context.Context, f *Family, touched []string, next *state) ([]command, int, error) {
	all, err := load(ctx, p.lease, f, touched)
	if err != nil {
		return nil, 0, err
	}
	commands, err := p.changesTo(ctx, next.live, f, all)
	if err != nil || next.building == 0 {
		return commands, len(all), err
	}
	scanned, err := p.continueScan(ctx, f, next)
	if err != nil {
		return nil, 0, err
	}
	filling, err := p.changesTo(ctx, next.building, f, all.with(scanned))
	return append(commands, filling...), len(all), err
}

// dueLooks returns members whose standings may have changed with time alone. A
// look is the time at which the projector must ask again where a member stands.
func (p *projector) dueLooks(ctx context.Context) (map[*Family][]string, error) {
	now := p.now().UnixMicro()
	var commands []command
	var asked []*Family
	for _, f := range p.families {
		for _, looks := range p.looksKeys(f) {
			commands, asked = append(commands, command{"ZRANGEBYSCORE", looks, "-inf", now, "LIMIT", 0, looksShare}), append(asked, f)
		}
	}
	replies, err := p.inspectOwn(ctx, commands...)
	due := map[*Family][]string{}
	for i, f := range asked {
		for j := range replies.at(i).len() {
			due[f] = append(due[f], replies.at(i).at(j).text())
		}
	}
	return due, err
}

// removeLooks returns the commands that remove the looks that are being taken.
// They must come first, since a look that is stored can only be moved earlier.
func (p *projector) removeLooks(f *Family, due []string) []command {
	if len(due) == 0 {
		return nil
	}
	var commands []command
	for _, looks := range p.looksKeys(f) {
		commands = append(commands, forMembers("ZREM", looks, due))
	}
	return commands
}

func (p *projector) looksKeys(f *Family) []string {
	var keys []string
	for _, generation := range []int64{p.state.live, p.state.building} {
		if generation != 0 {
			keys = append(keys, p.keys.in(generation, f.Prefix+looksKey))
		}
	}
	return keys
}

func distinct(members []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(members)))
}
