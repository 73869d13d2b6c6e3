package racing

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Form is the part of a pilot's season that can still force a promotion: the
// latest rated races in each division, oldest first.
type Form []Run

// Run is one race in a pilot's [Form].
type Run struct {
	Division Division
	Won      bool
	Gain     float64
}

// promote adds a run to the pilot's form, and forces a promotion if they have
// outclassed its division.
func (r Rules) promote(l License, run Run) License {
	if run.Division == T0 || run.Division == DivisionV || run.Division < l.PromotedTo {
		return l
	}

	var form, window Form
	for _, earlier := range l.Form {
		if earlier.Division == run.Division {
			window = append(window, earlier)
		} else {
			form = append(form, earlier)
		}
	}
	window = newest(append(window, run), r.Divisions.PromotionRaces)

	if r.outclasses(window) {
		l.PromotedTo = run.Division + 1
	}
	l.Form = slices.DeleteFunc(append(form, window...), func(f Run) bool { return f.Division < l.PromotedTo })
	return l
}

func (r Rules) outclasses(window Form) bool {
	var wins, gain float64
	for _, run := range window {
		gain += run.Gain
		if run.Won {
			wins++
		}
	}
	return len(window) == r.Divisions.PromotionRaces &&
		wins/float64(len(window)) > r.Divisions.PromotionWinRate &&
		gain > r.Divisions.PromotionGain
}

// newest returns the last n elements of s.
func newest[S ~[]E, E any](s S, n int) S { return s[max(0, len(s)-n):] }

// A stored run is a byte holding the division and the win, then the gain.
const (
	runSize = 1 + 8
	wonBit  = 0x80
)

// Pack returns the form as it is stored. The format is compact because every race rewrites it.
func (f Form) Pack() []byte {
	packed := make([]byte, 0, len(f)*runSize)
	for _, run := range f {
		head := byte(run.Division)
		if run.Won {
			head |= wonBit
		}
		packed = binary.BigEndian.AppendUint64(append(packed, head), math.Float64bits(run.Gain))
	}
	return packed
}

// UnpackForm is the inverse of [Form.Pack].
func UnpackForm(packed []byte) (Form, error) {
	if len(packed)%runSize != 0 {
		return nil, fmt.Errorf("a packed form has %d bytes, which is no multiple of %d", len(packed), runSize)
	}
	form := slices.Grow(Form(nil), len(packed)/runSize)
	for run := range slices.Chunk(packed, runSize) {
		form = append(form, Run{
			Division: Division(run[0] &^ wonBit),
			Won:      run[0]&wonBit != 0,
			Gain:     math.Float64frombits(binary.BigEndian.Uint64(run[1:])),
		})
	}
	return form, nil
}
