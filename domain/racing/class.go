package racing

import (
	"slices"
	"time"
)

// Class is the level that a creature has reached.
type Class int8

// The classes, lowest first. A creature has none until it is homologated.
const (
	NoClass Class = iota
	ClassI
	ClassII
	ClassIII
	ClassIV
	ClassV
)

// Division returns the highest division that c opens.
func (c Class) Division() Division { return Division(c) }

// String returns a Roman numeral, and "" for NoClass.
func (c Class) String() string {
	if c == NoClass {
		return ""
	}
	return c.Division().String()
}

// Career is what the classes and the gates know of a creature. The zero value
// is that of one that has never raced. It is stored as JSON.
type Career struct {
	Class    Class `json:"class,omitzero"`
	TopClass Class `json:"topClass,omitzero"`
	// TopDivision is the highest division that a player has ridden it in.
	TopDivision Division `json:"topDivision,omitzero"`
	// Finishes counts the free races that it has finished on the way to homologation, which gives
	// it its first class.
	Finishes int `json:"finishes,omitzero"`
	// Window holds the latest races in the creature's class, oldest first.
	Window []Placing `json:"window,omitempty"`
	// Earlier holds what the gates saw before each of its latest changes, oldest first.
	Earlier []Stage `json:"earlier,omitempty"`
}

// Stage is a part of a career during which the gates saw the same creature.
type Stage struct {
	Class       Class     `json:"class,omitzero"`
	TopDivision Division  `json:"topDivision,omitzero"`
	Until       time.Time `json:"until"`
}

// A career keeps its stages for a week, and no more than a climb through every class makes.
const (
	stageLifetime = 7 * day
	maxStages     = 10
)

// AsOf returns the career as the gates would have seen it at t.
func (c Career) AsOf(t time.Time) Career {
	if i := slices.IndexFunc(c.Earlier, func(s Stage) bool { return s.Until.After(t) }); i >= 0 {
		c.Class, c.TopDivision = c.Earlier[i].Class, c.Earlier[i].TopDivision
	}
	return c
}

// Ride is one race in which a player rode a creature.
type Ride struct {
	Division    Division
	Paid, Rated bool
	Status      Status
	Placing     Placing
	// At is when the race finished. A ride without it leaves no [Stage].
	At time.Time
}

// Advance returns a creature's career after a ride.
func (r Rules) Advance(c Career, ride Ride) Career {
	return c.Become(r.advance(c, ride), ride.At)
}

// Become returns the career that replaces c at a time, remembering what the gates saw until then.
func (c Career) Become(next Career, at time.Time) Career {
	next.Earlier = c.Earlier
	if !at.IsZero() && (next.Class != c.Class || next.TopDivision != c.TopDivision) {
		stage := Stage{Class: c.Class, TopDivision: c.TopDivision, Until: at.UTC().Truncate(time.Microsecond)}
		next.Earlier = newest(append(slices.Clip(c.Earlier), stage), maxStages)
	}
	for len(next.Earlier) > 0 && at.Sub(next.Earlier[0].Until) > stageLifetime {
		next.Earlier = next.Earlier[1:]
	}
	return next
}

func (r Rules) advance(c Career, ride Ride) Career {
	c.TopDivision = max(c.TopDivision, ride.Division)
	if !ride.Rated {
		return c
	}

	class := c.Class
	switch {
	case c.Class == NoClass:
		if !ride.Paid && ride.Status == Finished {
			c.Finishes++
		}
		if c.Finishes >= r.Classes.HomologationFinishes {
			class = ClassI
		}
	case ride.Division == c.Class.Division():
		c.Window = newest(append(slices.Clip(c.Window), ride.Placing), r.Classes.Window)
		class = min(ClassV, max(ClassI, c.Class+r.classStep(c.Window)))
	}

	if class != c.Class {
		c.Class, c.TopClass, c.Window = class, max(c.TopClass, class), nil
	}
	return c
}

// classStep returns +1 for a window that earns promotion, and −1 for one that
// costs a class.
func (r Rules) classStep(window []Placing) Class {
	// Ten places of 4 in 5 have a mean of 0.8, though their float sum falls short.
	const rounding = 1e-9

	var podiums int
	var mean float64
	for _, p := range window {
		if r.Podium(p) {
			podiums++
		}
		mean += float64(p.Place) / float64(p.FieldSize) / float64(len(window))
	}

	full := len(window) == r.Classes.Window
	switch {
	case podiums >= r.Classes.PromotionPodiums, full && mean <= r.Classes.PromotionMean+rounding:
		return +1
	case full && podiums == 0 && mean >= r.Classes.RelegationMean-rounding:
		return -1
	}
	return 0
}
