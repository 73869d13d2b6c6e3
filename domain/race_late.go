package domain

import (
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// A race that is recorded in one step is judged at the gates as of its finish.
// If its result is late, other races or a correction may have moved its pilots and creatures since.

// Moment names a pilot at a time.
type Moment struct {
	Player PlayerID
	At     time.Time
}

// PastLicense is a license, without its form, that has been replaced.
type PastLicense struct {
	License racing.License
	Until   time.Time
}

// LateEntries returns the moments for which [Paddock.Record] needs a past
// license to judge some reports.
func (p *Paddock) LateEntries(reports []Report) (late []Moment) {
	for _, report := range reports {
		if report.StatedAt == nil || !report.StatedAt.Before(p.Now) || !report.Terms.Gated() {
			continue
		}
		for _, e := range report.Entries {
			late = append(late, Moment{Player: e.Player, At: *report.StatedAt})
		}
	}
	return late
}

// asOf takes back from an entrant what races and corrections have done since a time.
func (d *draft) asOf(id PlayerID, e racing.Entrant, at time.Time) racing.Entrant {
	e.Career = e.Career.AsOf(at)
	if license, found := d.licenseAt(id, at); found {
		e.Pilot = d.Rules.Pilot(license, at)
	}
	return e
}

// licenseAt returns the license that a pilot's first change after a time replaced.
func (d *draft) licenseAt(id PlayerID, at time.Time) (racing.License, bool) {
	for _, past := range d.Past[id] {
		if past.Until.After(at) {
			return past.License, true
		}
	}
	if player, _ := d.player(id); !player.License.LastRaceAt.After(at) {
		return racing.License{}, false
	}
	for _, changes := range [][]RatingChange{d.Writes.Changes, d.pending.Changes} {
		for i := range changes {
			if c := &changes[i]; c.Player == id && c.At.After(at) {
				return *c.LicenseBefore, true
			}
		}
	}
	return racing.License{}, false
}
