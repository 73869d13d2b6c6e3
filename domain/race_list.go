package domain

import "time"

// RaceFilter chooses races. A field that is zero chooses all.
type RaceFilter struct {
	Status RaceStatus
	// Player, Against and Creature must each be entered. A struck entry counts.
	Player, Against PlayerID
	Creature        string
	Paid            *bool
	// Since is the earliest [Race.ListedAt] that is chosen, and Until the earliest that is not.
	Since, Until *time.Time
}

// Check refuses a filter that makes no sense.
func (f RaceFilter) Check() error {
	switch {
	case f.Against != 0 && f.Player == 0:
		return Invalid("against", "a head to head needs two players; also give player")
	case f.Against != 0 && f.Against == f.Player:
		return Invalid("against", "a player cannot race against themselves; name another, or leave this out")
	case f.Since != nil && f.Until != nil && f.Until.Before(*f.Since):
		return Invalid("until", "this is before since, so no race could match")
	}
	return nil
}

// RacePosition is where a race stands in a list, which has the latest time
// first, and the highest id among equal times. The zero value is the start.
type RacePosition struct {
	At time.Time `json:"at"`
	ID string    `json:"id"`
}

// ListedAt returns when the race finished or, if it has not, when it was opened.
func (r Race) ListedAt() time.Time {
	if r.Status == RaceFinished {
		return r.FinishedAt
	}
	return r.OpenedAt
}

// Position returns where the race stands in a list.
func (r Race) Position() RacePosition { return RacePosition{At: r.ListedAt(), ID: r.ID} }
