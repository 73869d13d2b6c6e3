package racing

import "slices"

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
