package engine

import (
	"context"
	"encoding/binary"
	"math"
	"time"
)

// Most members fall due weeks from now, and a place in the due set takes as much memory as one
// on a board. So the set is complete only up to a horizon. Each listing has its member's day,
// and the projector goes through them daily, to load those whose day nears and move the horizon.
const (
	day = 24 * time.Hour
	// lookAhead leaves a pass through the listings a day to begin, and another to end.
	lookAhead = 2 * day
	// dueShare is about the most members that a batch takes because they are due, or soon will be.
	dueShare = 250
	// daySize is the length of what [dayOf] returns.
	daySize = 2
)

// dueSoon reports whether a subject belongs in the due set.
func (s Subject) dueSoon(now time.Time) bool {
	return !s.DueAt.IsZero() && s.DueAt.Before(now.Add(lookAhead))
}

// dayOf counts the days from 1970 to t in two bytes that sort as they do. The zero time comes last.
func dayOf(t time.Time) string {
	days := min(max(t.Unix()/int64(day.Seconds()), 0), math.MaxUint16-1)
	if t.IsZero() {
		days = math.MaxUint16
	}
	return string(binary.BigEndian.AppendUint16(nil, uint16(days)))
}

// dueBy reports whether a listing's member falls due on the day of t, or before.
func (l listing) dueBy(t time.Time) bool { return len(l.row) >= daySize && l.row[:daySize] <= dayOf(t) }

// A pass goes through a generation's listings, to move its horizon. It is zero between passes.
type pass struct {
	generation int64
	horizon    time.Time
	cursor     string // HSCAN's
	// late is set if the old horizon has been crossed, so that members may be overdue.
	late bool
}

// dueMembers returns members whose standings may have changed with no word in the outbox, and the live generation's horizon.
func (p *projector) dueMembers(ctx context.Context) (due []string, horizon time.Time, _ error) {
	commands := []command{p.keys.fetchHorizon(p.state.live)}
	for _, generation := range p.state.complete() {
		commands = append(commands, command{"ZRANGEBYSCORE", p.keys.in(generation, dueKey), "-inf", p.now().UnixMicro(), "LIMIT", 0, dueShare})
	}
	replies, err := p.inspectOwn(ctx, commands...)
	for i := 1; i < len(commands); i++ {
		for j := range replies.at(i).len() {
			due = append(due, replies.at(i).at(j).text())
		}
	}
	return due, time.UnixMicro(replies.at(0).int64()), err
}

// passAt returns the pass that is under way or has to begin, if any.
func (s state) passAt(now, horizon time.Time) pass {
	switch wanted := now.Add(lookAhead); {
	case s.live == 0:
	case s.pass.generation == s.live:
		return s.pass
	case wanted.Sub(horizon).Abs() >= day: // A horizon can be too far off if the clock was set back.
		return pass{generation: s.live, horizon: wanted, cursor: "0", late: !horizon.After(now)}
	}
	return pass{}
}

// continuePass takes one small step of the pass that is under way, if any. It returns
// members who will soon fall due, and in the end the command that moves the horizon.
func (p *projector) continuePass(ctx context.Context, s *pass) (coming []string, _ []command, _ error) {
	if *s == (pass{}) {
		return nil, nil, nil
	}
	rows, err := p.scanOn(ctx, &s.cursor, command{"HSCAN", p.keys.in(s.generation, rowsKey), s.cursor, "COUNT", dueShare})
	for i := 0; i < rows.len(); i += 2 {
		if (listing{row: rows.at(i + 1).text()}).dueBy(s.horizon) {
			coming = append(coming, rows.at(i).text())
		}
	}
	if err != nil || s.cursor != "" {
		return coming, nil, err
	}
	move := p.keys.storeHorizon(s.generation, s.horizon)
	*s = pass{}
	return coming, []command{move}, nil
}

func (k keyspace) fetchHorizon(generation int64) command {
	return command{"HGET", k.in(generation, horizonKey), dueKey}
}

func (k keyspace) storeHorizon(generation int64, t time.Time) command {
	return command{"HSET", k.in(generation, horizonKey), dueKey, t.UnixMicro()}
}

// removeDue returns the commands that remove the due times of a batch's members.
// They must come first, since a due time that is stored can only be moved earlier.
func (p *projector) removeDue(due []string) (commands []command) {
	if len(due) == 0 {
		return nil
	}
	for _, generation := range p.state.complete() {
		commands = append(commands, forMembers("ZREM", p.keys.in(generation, dueKey), due))
	}
	return commands
}
