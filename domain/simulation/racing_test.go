package simulation

import (
	"math"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/domain/racing"
)

func TestRacingRatingsFindTheSkillAndTheMountThatWerePutIn(t *testing.T) {
	report := Racing(racing.DefaultRules(), RacingOptions{Seed: 1, Pilots: 300})
	t.Log(report)
	if report.Ranked != 300 || report.RankCorrelation < 0.95 {
		t.Errorf("%d pilots are ranked with a correlation of %v, want all 300 and 0.95", report.Ranked, report.RankCorrelation)
	}
	var total float64
	for _, g := range report.Grades {
		total += g.Share
	}
	if math.Abs(total-1) > 1e-9 {
		t.Errorf("the grades hold %v of the board", total)
	}
	if a := report.Advantage; a.Low <= 0.5 || a.WinRate >= 0.575 {
		t.Errorf("the advantage is %+v, want clearly above half and under the 0.575 put in", a)
	}
}

func TestRacingFindsNoAdvantageWhereThereIsNone(t *testing.T) {
	report := Racing(racing.DefaultRules(), RacingOptions{Seed: 1, Pilots: 200, Days: 40, MountAdvantage: 0.5})
	if a := report.Advantage; report.Duels < 1000 || a.Low > 0.5 || a.High < 0.5 {
		t.Errorf("%d duels show %+v, want an interval around 0.5", report.Duels, a)
	}
}

func TestRacingDependsOnItsSeedAlone(t *testing.T) {
	run := func(seed uint64) RacingReport {
		return Racing(racing.DefaultRules(), RacingOptions{Seed: seed, Pilots: 40, Days: 10})
	}
	first, again, other := run(1), run(1), run(2)
	if first.String() != again.String() || first.MeanError == other.MeanError {
		t.Errorf("seeds 1, 1 and 2 gave\n%v\n%v\n%v", first, again, other)
	}
}

func TestRacingReportSaysWhenThereIsNothingToMeasure(t *testing.T) {
	text := Racing(racing.DefaultRules(), RacingOptions{Pilots: 1, Days: 1}).String()
	if !strings.Contains(text, "No pilot is settled") || !strings.Contains(text, "no duel qualified") {
		t.Errorf("the report reads:\n%s", text)
	}
}
