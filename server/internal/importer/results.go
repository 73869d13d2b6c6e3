package importer

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

// result reads how an entry did. People also type DNF where the position or the time would go.
func (rr raceReader) result(u *unit, r row) (result client.ResultInput) {
	var status agreed[client.FinishStatus]
	positionOK := true
	if r.given("status") != "" {
		if s, ok := read(u, r, "status", parseStatus); ok {
			status.offer(u, r, "status", s)
		} else {
			positionOK = false
		}
	}
	for _, c := range []column{"position", "time_ms"} {
		switch s, err := parseStatus(r.text(c)); {
		case r.given(c) == "":
		case err == nil && status.line > 0 && s != status.value:
			u.fault(r.line, "%s %s and %s contradict each other; keep one", c, quote(r.text(c)), status.cell)
			positionOK = false
		case err == nil:
			status.offer(u, r, c, s)
		case c == "position":
			result.Position, positionOK = read(u, r, c, rr.position)
		default:
			result.TimeMs, _ = read(u, r, c, rr.times.milliseconds)
		}
	}
	result.Status = cmp.Or(status.value, client.FinishStatusFinished)
	switch finished := result.Status == client.FinishStatusFinished; {
	case finished && result.Position == 0 && positionOK:
		u.fault(r.line, "position is missing; give a finisher's position, or write DNF or DSQ")
	case !finished && result.Position > 0:
		u.fault(r.line, "position %s with %s is ambiguous: only a finisher has a position; clear one of them", quote(r.text("position")), status.cell)
	}
	return result
}

var (
	// decoratedPosition matches 2nd, P2, #2, and the dead heats =2, 2= and T2.
	decoratedPosition = regexp.MustCompile(`^[p#=t]?(\d+)(?:st|nd|rd|th|=)?$`)
	errDidNotStart    = errors.New("is a pilot who did not start; remove the row, or write DNF to count it as a loss")
)

func (rr raceReader) position(cell string) (int, error) {
	if _, err := parseStatus(cell); errors.Is(err, errDidNotStart) {
		return 0, err
	}
	if m := decoratedPosition.FindStringSubmatch(strings.ToLower(cell)); m != nil {
		cell = m[1]
	}
	n, err := rr.positions.whole(cell)
	if err == nil && n == 0 {
		return 0, errors.New("is no position: they count from 1, and a non-finisher is DNF or DSQ")
	}
	return n, err
}

func parseStatus(cell string) (client.FinishStatus, error) {
	switch keyword(cell) {
	case "finished", "finish", "fin", "classified", "ok":
		return client.FinishStatusFinished, nil
	case "dnf", "didnotfinish", "ret", "retired":
		return client.FinishStatusDnf, nil
	case "dsq", "dq", "disqualified":
		return client.FinishStatusDsq, nil
	case "dns", "didnotstart", "dnq":
		return "", errDidNotStart
	}
	return "", errors.New("is not FINISHED, DNF or DSQ")
}
