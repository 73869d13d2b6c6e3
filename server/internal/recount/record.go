package recount

import (
	"cmp"
	"crypto/ed25519"
	"reflect"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
)

// Record follows one creature's Race Record through a correction. It is given
// the entries in order, and works out the corrections to sign and the best times.
type Record struct {
	// Best holds the fastest entry on each track of a revised race, or nil if none is left.
	Best map[string]*racing.Statement

	// chain is the creature's corrections so far.
	chain   []domain.RecordCorrection
	entries int32
	// revised holds how the creature's entry in each revised race stands, and changed
	// the corrections of those that stood otherwise before.
	revised map[string]racing.Standing
	changed []racing.Correction
}

// Records returns a [Record] for each creature that was ridden in revised races.
// The sheets are those of the races, and the races hold their new revisions.
func Records(races map[string]domain.Race, sheets map[string]*Sheet) map[string]*Record {
	records := map[string]*Record{}
	for id, sheet := range sheets {
		race := races[id]
		for i, result := range race.CorrectedResults() {
			e := sheet.Entries[i]
			if e.Creature == "" {
				continue
			}
			r := cmp.Or(records[e.Creature], &Record{Best: map[string]*racing.Statement{}, revised: map[string]racing.Standing{}})
			records[e.Creature] = r
			standing := racing.Standing{
				Voided: sheet.Voided, Struck: e.Struck, FieldSize: len(race.Entries) - len(race.Revision.Struck), Status: result.Status, TimeMs: result.TimeMs,
			}
			if result.Position != 0 {
				standing.Position = &result.Position
			}
			r.revised[id] = standing
			if race.Track != "" {
				r.Best[race.Track] = nil
			}
		}
	}
	return records
}

// Entries and Corrections return how many of each the record has read.
func (r *Record) Entries() int32     { return r.entries }
func (r *Record) Corrections() int32 { return int32(len(r.chain)) }

// Read takes what follows on the creature's two chains. All the corrections must come with the first call.
func (r *Record) Read(corrections []domain.RecordCorrection, entries []domain.RecordEntry) {
	r.chain = append(r.chain, corrections...)
	for _, e := range entries {
		r.add(e)
	}
}

func (r *Record) add(e domain.RecordEntry) {
	r.entries++
	standing := e.Says.Standing()
	for _, c := range r.chain {
		if c.Says.Entry == e.Says.Sequence {
			standing = c.Says.Standing
		}
	}
	if revised, found := r.revised[e.Says.Race]; found && !reflect.DeepEqual(revised, standing) {
		standing = revised
		r.changed = append(r.changed, racing.Correction{
			Creature: e.Says.Creature, Entry: e.Says.Sequence, EntryHash: e.Hash(), Race: e.Says.Race, Standing: standing,
		})
	}

	says := e.Says.Corrected(standing)
	if standing.Voided || standing.Struck || !says.Timed() {
		return
	}
	if best, wanted := r.Best[*says.Track]; wanted && (best == nil || *says.TimeMs < *best.TimeMs) {
		r.Best[*says.Track] = &says
	}
}

// Sign returns the changed entries' corrections, linked to the end of the chain.
func (r *Record) Sign(key ed25519.PrivateKey, now time.Time) ([]domain.RecordCorrection, error) {
	chain := slices.Clip(r.chain)
	for _, c := range r.changed {
		c.Sequence, c.CorrectedAt = len(chain)+1, now
		if len(chain) > 0 {
			c.Previous = new(chain[len(chain)-1].Hash())
		}
		signed, err := c.Sign(key)
		if err != nil {
			return nil, err
		}
		chain = append(chain, domain.RecordCorrection{SignedEntry: signed, Says: c})
	}
	return chain[len(r.chain):], nil
}
