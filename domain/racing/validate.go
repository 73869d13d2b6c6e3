package racing

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// Validate reports every value that makes no sense, by its key in the rules file.
func (r Rules) Validate() error {
	// Ratings are bounded so that no sum or square of them can overflow.
	const points, count = 100_000, 1_000_000

	var faults []error
	within := func(key string, value, low, high float64) {
		if !(value >= low && value <= high) { // Written so that NaN fails.
			faults = append(faults, fmt.Errorf("%s is %v; it must be from %v to %v", key, value, low, high))
		}
	}

	s, l := r.Season, r.License
	if s.Length < time.Minute || s.Length%time.Second != 0 {
		faults = append(faults, fmt.Errorf(`season.length is %v; it must be whole seconds and at least a minute, such as "1344h"`, s.Length))
	}
	if !s.FirstStartsAt.IsZero() {
		within("the year of season.first_starts_at", float64(s.FirstStartsAt.Year()), 1800, 3000)
	}
	within("season.reset_keeps", s.ResetKeeps, 0, 1)
	within("season.reset_toward", s.ResetToward, l.MinRating, points)
	within("season.reset_deviation", s.ResetDeviation, 0, l.MaxDeviation)

	within("license.tau", l.Tau, 0.01, 5)
	within("license.scale", l.Scale, 1, points)
	within("license.tolerance", l.Tolerance, 1e-12, 0.01)
	within("license.min_rating", l.MinRating, 1, points)
	within("license.start_rating", l.StartRating, l.MinRating, points)
	within("license.max_deviation", l.MaxDeviation, 1, points)
	within("license.start_deviation", l.StartDeviation, 1, l.MaxDeviation)
	within("license.max_volatility", l.MaxVolatility, 0.001, 1)
	within("license.start_volatility", l.StartVolatility, 0.001, l.MaxVolatility)
	within("license.idle_variance_per_day", l.IdleVariancePerDay, 0, points*points)
	within("license.placement_races", float64(l.PlacementRaces), 1, count)
	within("license.evaluation_deviation", l.EvaluationDeviation, 1, points)
	within("license.settled_deviation", l.SettledDeviation, 1, points)
	within("license.high_water_margin", l.HighWaterMargin, 0, points)
	within("license.luck_deviation", l.LuckDeviation, 0, points)

	for g := C1; g <= C6; g++ {
		key, rule := "grades."+strings.ToLower(g.String()), r.Grades.Of(g)
		if strings.TrimSpace(rule.Designation) == "" {
			faults = append(faults, fmt.Errorf("%s.designation is empty", key))
		}
		within(key+".target_share", rule.TargetShare, 0, 1)
		if g == C1 {
			within(key+".min_rating", rule.MinRating, 0, 0)
			within(key+".min_races", float64(rule.MinRaces), 0, 0)
			continue
		}
		within(key+".min_rating", rule.MinRating, r.Grades.Of(g-1).MinRating, points)
		within(key+".min_races", float64(rule.MinRaces), 0, count)
	}
	within("grades.demotion_margin", r.Grades.DemotionMargin, 0, points)
	within("grades.seats", float64(r.Grades.Seats), 0, count)

	d, c, a := r.Divisions, r.Classes, r.MountAdvantage
	within("divisions.promotion_races", float64(d.PromotionRaces), 1, 200)
	within("divisions.promotion_win_rate", d.PromotionWinRate, 0, 1)
	within("divisions.promotion_gain", d.PromotionGain, 0, points)
	within("divisions.paid_max_deviation", d.PaidMaxDeviation, 1, points)

	within("classes.homologation_finishes", float64(c.HomologationFinishes), 1, count)
	within("classes.window", float64(c.Window), 1, 200)
	within("classes.podium_places", float64(c.PodiumPlaces), 1, 200)
	within("classes.promotion_podiums", float64(c.PromotionPodiums), 1, 200)
	within("classes.promotion_mean", c.PromotionMean, 0, 1)
	within("classes.relegation_mean", c.RelegationMean, c.PromotionMean, 1)

	within("mount_advantage.max_rating_gap", a.MaxRatingGap, 0, points)
	within("mount_advantage.min_card_gap", a.MinCardGap, 0.001, 100)
	within("mount_advantage.target_low", a.TargetLow, 0, 1)
	within("mount_advantage.target_high", a.TargetHigh, a.TargetLow, 1)
	return errors.Join(faults...)
}
