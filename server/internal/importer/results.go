package importer

import (
	"errors"
	"regexp"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

// result reads how an entry did. People also type a code where the position or the time would go.
func (rr raceReader) result(u *unit, r row) (result client.ResultInput, started bool) {
	gravest, faults := noOutcome, len(u.faults)
	var figures []column
	for _, c := range resultColumns {
		if r.given(c) == "" {
			continue
		}
		switch meaning, isCode := rr.codes.lookUp(c, r.text(c)); {
		case !isCode:
			figures = append(figures, c)
		case meaning == noOutcome:
			u.fault(r.at, "%s %s is not a code that we know", c, quote(r.text(c)))
		default:
			gravest = max(gravest, meaning)
		}
	}
	for _, c := range figures {
		switch {
		case c == "status":
			read(u, r, c, parseText)
		case gravest == didNotStart && c == "position" && r.text(c) == "1":
			u.fault(r.at, "the winner's code says that they did not start; say what it means, with --status CODE=FINISHED")
		case gravest == didNotStart:
		case c == "time_ms":
			result.TimeMs, _ = read(u, r, c, rr.times.milliseconds)
		case gravest <= finished:
			result.Position, _ = read(u, r, c, rr.position)
		default:
			rr.job.remark(r.at, "a non-finisher has a position, and the status wins")
		}
	}
	switch gravest {
	case noOutcome, finished:
		if result.Status = client.FinishStatusFinished; result.Position == 0 && len(u.faults) == faults {
			u.fault(r.at, "position is missing; give a finisher's position, or write DNF or DSQ")
		}
	case didNotFinish:
		result.Status = client.FinishStatusDnf
	case disqualified:
		result.Status = client.FinishStatusDsq
	case didNotStart:
		rr.job.remark(r.at, "a pilot who did not start is left out of the race")
	}
	return result, gravest != didNotStart
}

// decoratedPosition matches 2nd, P2, #2, and the dead heats =2, 2= and T2.
var decoratedPosition = regexp.MustCompile(`^[p#=t]?(\d+)(?:st|nd|rd|th|=)?$`)

func (rr raceReader) position(cell string) (int, error) {
	if m := decoratedPosition.FindStringSubmatch(strings.ToLower(cell)); m != nil {
		cell = m[1]
	}
	n, err := rr.positions.whole(cell)
	if err == nil && n == 0 {
		return 0, errors.New("is no position: they count from 1, and a non-finisher is DNF or DSQ")
	}
	return n, err
}
