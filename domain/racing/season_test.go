package racing

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestASeasonLastsEightWeeksAndAllEarlierTimeIsSeasonZero(t *testing.T) {
	for at, want := range map[time.Time]int{
		opening.AddDate(-200, 0, 0):    0,
		opening.Add(-time.Microsecond): 0,
		opening:                        1,
		closing.Add(-time.Microsecond): 1,
		closing:                        2,
		opening.AddDate(0, 0, 56*3000): 3001, // Past the range of a time.Duration.
	} {
		equal(t, "the season at "+at.String(), rules.Season.At(at), want)
	}
	equal(t, "the end of season 0", rules.Season.End(0), opening)
	equal(t, "the end of season 1", rules.Season.End(1), closing)
}

func TestMondayBeforeIsInUTC(t *testing.T) {
	equal(t, "on the Monday", MondayBefore(opening), opening)
	// It is Monday, January 12 in Auckland, and still Sunday in UTC.
	equal(t, "on the Sunday", MondayBefore(time.Date(2026, 1, 12, 9, 0, 0, 0, time.FixedZone("", 13*3600))), opening)
}

func TestASeasonsEndPullsRatingAndHighWaterAndKeepsTheGrade(t *testing.T) {
	l := veteran(2100, C6).License
	l.Rating = 2020
	p := rules.Pilot(l, closing)
	near(t, "the rating", p.Rating, 0.75*2020+375, 1e-9)
	near(t, "high water", p.HighWater, 0.75*2100+375, 1e-9)
	equal(t, "the grade", p.Grade, C6)
	equal(t, "ranked", rules.Ranked(p), false)

	l.HighWater = 0
	equal(t, "the high water of a pilot who never settled", rules.Pilot(l, closing).HighWater, 0)
}

func TestIdleDaysCountAfreshFromAResetTo200(t *testing.T) {
	l := veteran(1500, C2).License
	l.LastRaceAt = closing.Add(-12 * time.Hour)
	equal(t, "the deviation 35 hours on", rules.Pilot(l, closing.Add(23*time.Hour)).Deviation, 200)
	near(t, "the deviation a day into the season", rules.Pilot(l, closing.Add(day)).Deviation, math.Sqrt(40000+666), 1e-9)
}

func TestAResetNeverMakesAnyoneMoreCertain(t *testing.T) {
	near(t, "the deviation", rules.Pilot(veteran(1500, C2).License, closing).Deviation, math.Sqrt(3600+56*666), 1e-9)
}

func TestAnAbsentPilotTakesOneResetForEachSeason(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := rules
		r.Season.Length = time.Duration(rapid.IntRange(5, 2000).Draw(t, "hours")) * time.Hour
		r.License.IdleVariancePerDay = rapid.Float64Range(0, 700).Draw(t, "idle variance")
		l := pilots.Draw(t, "pilot").License
		missed := rapid.IntRange(1, 12).Draw(t, "seasons")

		rating, deviation := l.Rating, l.Deviation
		for range missed {
			rating = 0.75*rating + 375
			deviation = max(200, min(350, math.Sqrt(deviation*deviation+r.License.IdleVariancePerDay*float64(r.Season.Length/day))))
		}
		p := r.Pilot(l, opening.Add(time.Duration(missed)*r.Season.Length))
		near(t, "the rating", p.Rating, rating, 1e-9)
		near(t, "the deviation", p.Deviation, deviation, 1e-9)
	})
}
