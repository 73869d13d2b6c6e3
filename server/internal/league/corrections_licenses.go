package league

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A licenseDifference is what must be written for the stored licenses to be those of a recount.
type licenseDifference struct {
	pilots  []domain.Player
	changes []domain.RatingChange
	// Of the licenses that are kept from earlier seasons, outdated go and fresh come.
	outdated, fresh []domain.SeasonLicense
	// seasons are those whose trophies may change.
	seasons map[int]bool
}

func compareLicenses(ctx context.Context, from postgres.Reader, r *recounter, rules *racing.Rules, now time.Time) (licenseDifference, error) {
	d := licenseDifference{pilots: make([]domain.Player, 0, len(r.Licenses)), seasons: map[int]bool{}}
	ended := map[domain.PlayerID][]racing.License{}
	for _, e := range r.Ended {
		ended[e.Player] = append(ended[e.Player], e.License)
	}
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(r.Licenses)), playersPerPage) {
		players, err := from.Licenses(ctx, ids)
		if err != nil {
			return d, err
		}
		kept, err := from.SeasonLicensesOf(ctx, ids)
		if err != nil {
			return d, err
		}
		for _, p := range players {
			if license := r.License(p.ID); !p.Deleted {
				d.compareLicense(rules, p, license, now)
			} else if license.Races > 0 { // A deleted player's last season is kept like their others.
				ended[p.ID] = append(ended[p.ID], license)
			}
		}
		for _, k := range kept {
			if lastRaced, had := r.lastRaced[k.Player]; had && k.License.LastRaceAt.Before(lastRaced) {
				continue // That season was over for the pilot before the checkpoint.
			}
			if i := slices.IndexFunc(ended[k.Player], func(l racing.License) bool { return sameKeptPart(l, k.License) }); i >= 0 {
				ended[k.Player] = slices.Delete(ended[k.Player], i, i+1)
			} else {
				d.outdated = append(d.outdated, k)
			}
		}
	}
	for id, licenses := range ended {
		for _, license := range licenses {
			d.fresh = append(d.fresh, domain.SeasonLicense{Player: id, License: license})
		}
	}
	for _, l := range slices.Concat(d.outdated, d.fresh) {
		d.seasons[rules.Season.At(l.License.LastRaceAt)] = true
	}
	return d, nil
}

// sameKeptPart compares the parts of two licenses that are kept from an earlier season.
func sameKeptPart(a, b racing.License) bool {
	return a.Rating == b.Rating && a.Deviation == b.Deviation && a.Races == b.Races && a.Grade == b.Grade && a.LastRaceAt.Equal(b.LastRaceAt)
}

func (d *licenseDifference) compareLicense(rules *racing.Rules, p domain.Player, recounted racing.License, now time.Time) {
	if sameKeptPart(p.License, recounted) && bytes.Equal(p.License.Pack(), recounted.Pack()) {
		return
	}
	for _, license := range []racing.License{p.License, recounted} {
		if license.Races > 0 {
			d.seasons[rules.Season.At(license.LastRaceAt)] = true
		}
	}
	before, after := rules.Pilot(p.License, now), rules.Pilot(recounted, now)
	if noticeable(before.Rating, after.Rating) {
		p.Sequence++
		old := p.License
		old.Form = nil
		d.changes = append(d.changes, domain.RatingChange{
			Player: p.ID, Sequence: p.Sequence, Discipline: domain.Racing, At: now, Correction: true,
			Before: before.Rating, After: after.Rating, GradeBefore: before.Grade, GradeAfter: after.Grade, LicenseBefore: &old,
		})
	}
	p.License = recounted
	d.pilots = append(d.pilots, p)
}

func (d *licenseDifference) store(ctx context.Context, tx *postgres.Tx, calendar racing.SeasonRules) {
	tx.SaveLicenses(ctx, calendar, d.pilots, d.changes)
	tx.DeleteSeasonLicenses(ctx, calendar, d.outdated)
	tx.KeepSeasonLicenses(ctx, calendar, d.fresh)
	for season := range d.seasons {
		tx.MarkSeasonStale(ctx, season, true)
	}
}
