package racing

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestALicenseStartsAt1500WithDeviation350(t *testing.T) {
	p := novice()
	equal(t, "the start", [...]float64{p.Rating, p.Deviation, p.Volatility}, [...]float64{1500, 350, 0.06})
}

func TestWholeIdleDaysRaiseTheDeviationAndLeaveTheRating(t *testing.T) {
	l := veteran(1700, C4).License
	for idle, want := range map[time.Duration]float64{
		day - time.Microsecond: 60,
		day:                    math.Sqrt(3600 + 666),
		10*day + 23*time.Hour:  math.Sqrt(3600 + 6660),
	} {
		p := rules.Pilot(l, opening.Add(idle))
		near(t, "the deviation after "+idle.String(), p.Deviation, want, 1e-9)
		equal(t, "the rating", p.Rating, 1700)
	}
	equal(t, "the deviation after a century", rules.Pilot(l, opening.AddDate(100, 0, 0)).Deviation, 350)
}

func TestPlacementIsEightRacesAndGivesC1WhateverTheDeviation(t *testing.T) {
	p := novice()
	for left := 8; left > 0; left-- {
		equal(t, "the races left", rules.PlacementRacesLeft(p), left)
		equal(t, "the grade", p.Grade, NoGrade)
		equal(t, "the division", p.Division(), T0)
		p = duel(T0, p, novice(), won)
	}
	equal(t, "settled", rules.Settled(p), false)
	equal(t, "the races left", rules.PlacementRacesLeft(p), 0)
	equal(t, "the grade", p.Grade, C1)
	equal(t, "the division", p.Division(), DivisionI)
}

func TestALicenseIsUnderEvaluationAbove150AndDuringPlacement(t *testing.T) {
	p := veteran(1600, C3)
	p.Deviation = 150
	equal(t, "the title at 150", rules.Designation(p, C3), "CERTIFIED HANDLER")
	p.Deviation = 150.01
	equal(t, "the title above 150", rules.Designation(p, C3), "UNDER EVALUATION")
	p = novice()
	p.Deviation = 60
	equal(t, "the title during placement", rules.Designation(p, NoGrade), "UNDER EVALUATION")
	equal(t, "settled during placement", rules.Settled(p), false)
}

func TestAPlacedPilotIsSettledAt120AndNotAbove(t *testing.T) {
	p := veteran(1500, C2)
	p.Deviation = 120
	equal(t, "settled at 120", rules.Settled(p), true)
	p.Deviation = 120.01
	equal(t, "settled above 120", rules.Settled(p), false)
}

func TestSettlingTakesElevenCloseRacesAndOneADayKeepsIt(t *testing.T) {
	p := novice()
	for !rules.Settled(p) {
		p = judged(p)
	}
	equal(t, "the races that it took", p.Races, 11)
	for range 50 {
		p = judged(rules.Pilot(p.License, p.AsOf.Add(day)))
		equal(t, "settled", rules.Settled(p), true)
	}
}

func TestHighWaterIsTheBestRatingThatLeftThePilotSettled(t *testing.T) {
	peak := duel(T0, veteran(1500, C2), veteran(1500, C2), won)
	equal(t, "high water after a win", peak.HighWater, peak.Rating)
	equal(t, "high water after a loss", duel(T0, peak, peak, lost).HighWater, peak.Rating)
	unsure := peak
	unsure.Deviation = 300
	equal(t, "high water after an unsettled win", duel(T0, unsure, peak, won).HighWater, peak.Rating)
}

func TestEffectiveRatingStaysWithin150OfHighWater(t *testing.T) {
	p := veteran(1900, C5)
	for rating, want := range map[float64]float64{1950: 1950, 1800: 1800, 1400: 1750} {
		p.Rating = rating
		equal(t, "the effective rating", rules.EffectiveRating(p), want)
	}
}

func TestAPilotsClockNeverRunsBackwards(t *testing.T) {
	l := veteran(1700, C4).License
	late := rules.Pilot(l, opening.AddDate(-1, 0, 0))
	equal(t, "the deviation", late.Deviation, 60)
	equal(t, "the season", late.Season, 1)
	equal(t, "the last race", judged(late).LastRaceAt, opening)
}

func TestSeventeenIdleDaysAt60TakeAPilotOffTheBoard(t *testing.T) {
	equal(t, "the time of leaving", rules.RankedUntil(veteran(1500, C2).License), opening.Add(17*day))
}

func TestRankedUntilIsTheFirstInstantOffTheBoard(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := veteran(1500, C2).License
		l.Deviation = rapid.Float64Range(20, 120).Draw(t, "deviation")
		l.LastRaceAt = opening.Add(time.Duration(rapid.IntRange(-2000, 4000).Draw(t, "hour")) * time.Hour)
		until := rules.RankedUntil(l)
		equal(t, "ranked just before", rules.Ranked(rules.Pilot(l, until.Add(-time.Microsecond))), true)
		equal(t, "ranked then", rules.Ranked(rules.Pilot(l, until)), false)
	})
}

func TestSettlingTakesElevenCloseRacesUnlessTheRulesChange(t *testing.T) {
	equal(t, "by default", rules.RacesToSettle(), 11)
	changed := rules
	changed.License.PlacementRaces = 30
	equal(t, "with a long placement", changed.RacesToSettle(), 30)
	changed.License.SettledDeviation = 1
	equal(t, "when nobody settles", changed.RacesToSettle(), 1000)
}
