package simulation

import (
	"fmt"
	"strings"

	"github.com/pitboard/pitboard/domain/racing"
)

// Calibration sets the chances to win that pilots were given before some races
// beside how often they won. Its first element is for chances under 10%.
type Calibration [10]Tenth

// Tenth holds the entries whose chance lay in one tenth of the range from 0 to 1.
type Tenth struct {
	Entries, Wins int
	// Expected is the sum of their chances.
	Expected float64
}

const (
	// minEntries is how many it takes for a tenth's share of wins to have a standard error of a point at most.
	minEntries = 2500
	// maxOpenField is the size of the largest field that is drawn at random.
	maxOpenField = 8
)

// add takes a field in the order in which it finished.
func (c *Calibration) add(rules *racing.Rules, field []*start) {
	pilots := make([]*racing.Pilot, len(field))
	for i, s := range field {
		pilots[i] = &s.pilot
	}
	for i, chance := range rules.WinChances(pilots) {
		t := &c[min(len(c)-1, int(chance*float64(len(c))))]
		t.Entries++
		t.Expected += chance
		if i == 0 {
			t.Wins++
		}
	}
}

// runOpenFields splits the pilots at random into races that are not rated.
// Matchmaking makes every race close, so only these try chances that are far from even.
func (l *league) runOpenFields(starts []start) {
	field := make([]*start, len(starts))
	for i, drawn := range l.openRandom.Perm(len(starts)) {
		field[i] = &starts[drawn]
	}
	for len(field) > 1 {
		size := min(len(field), 2+l.openRandom.IntN(maxOpenField-1))
		l.open.add(&l.rules, l.finishingOrder(l.openRandom, field[:size]))
		field = field[size:]
	}
}

func (r RacingReport) writeCalibration(b *strings.Builder) {
	b.WriteString("\nchance to win   in matchmade heats         in fields drawn at random\n")
	b.WriteString("                given     won  entries     given     won  entries\n")
	for i := range r.Open {
		fmt.Fprintf(b, "%2d%% to %3d%%   %v   %v\n", 10*i, 10*i+10, r.Matchmade[i], r.Open[i])
	}
}

// String gives the mean chance, the share of wins and the entries, as columns.
func (t Tenth) String() string {
	if t.Entries < minEntries {
		return fmt.Sprintf("%15s %8d", "too few", t.Entries)
	}
	return fmt.Sprintf("%6.1f%% %6.1f%% %8d", 100*t.Expected/float64(t.Entries), 100*float64(t.Wins)/float64(t.Entries), t.Entries)
}
