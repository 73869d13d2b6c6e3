package corrections

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/pitboard/pitboard/domain/paddock"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/domain/recount"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
	"github.com/pitboard/pitboard/server/league/rulebook"
)

// revisions holds some races as they are to be, and all that follows from that whatever anyone's rating is.
type revisions struct {
	races map[string]*paddock.Race
	// first is the position of the first of them.
	first racelog.Position
	// credits is what they gain and lose, and paidRaces names the paid ones whose placings change.
	credits   paddock.Credits
	paidRaces []string
	records   recount.Records
}

// revisionsOf returns the races of a correction as it leaves them, or only those that are paid.
func revisionsOf(ctx context.Context, from pg.Reader, c recount.Correction, paidOnly bool) (revisions, error) {
	ids, err := from.CorrectionRaces(ctx, queries.CorrectionRacesParams{Correction: c.Number, PaidOnly: paidOnly})
	if err != nil {
		return revisions{}, err
	}
	stored, err := races.ByID(ctx, from, ids)
	for _, race := range stored {
		err = cmp.Or(err, recount.CheckRevision(race, c.Revision))
	}
	if err != nil {
		return revisions{}, err
	}
	return revise(ctx, from, slice.Values(stored), c.Number)
}

// revise gives some races the corrections that are in force, and one more unless that is zero.
func revise(ctx context.Context, from pg.Reader, stored []paddock.Race, correction int64) (revisions, error) {
	r := revisions{races: make(map[string]*paddock.Race, len(stored)), first: racelog.Last, records: recount.Records{}}
	ids := make([]string, len(stored))
	for i := range stored {
		ids[i] = stored[i].ID
	}
	rulings, rulingsErr := from.Rulings(ctx, queries.RulingsParams{Races: ids, Correction: correction})
	ruleSets, rulesErr := rulebook.All(ctx, from)
	if err := cmp.Or(rulingsErr, rulesErr); err != nil {
		return r, err
	}
	revised := map[string]paddock.Revision{}
	for _, row := range rulings {
		var results []racing.Result
		if err := pg.FromJSON(row.Results, &results); err != nil {
			return r, fmt.Errorf("decode an amendment of race %q: %w", row.Race, err)
		}
		revised[row.Race] = recount.CorrectionKind(row.Kind).Revise(revised[row.Race], int(row.Entry), results)
	}
	for i := range stored {
		was, is := stored[i], &stored[i]
		is.Revision = revised[is.ID]
		if is.Revision.Count = was.Revision.Count; correction != 0 || len(is.Revision.Struck) > len(was.Revision.Struck) {
			is.Revision.Count++
		}
		r.add(&ruleSets[is.RuleSet].Racing, &was, is)
	}
	return r, nil
}

func (r *revisions) add(rules *racing.Rules, was, is *paddock.Race) {
	r.races[is.ID] = is
	if at := racelog.PositionOf(is); at.Compare(r.first) < 0 {
		r.first = at
	}
	if was.Revision.IsZero() && is.Revision.IsZero() {
		return
	}
	r.credits.Add(rules, was, -1)
	r.credits.Add(rules, is, +1)
	r.records.Add(was, is)
	if is.Terms.Paid && !slices.Equal(was.Places(), is.Places()) {
		r.paidRaces = append(r.paidRaces, is.ID)
	}
}
