package racing

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"
)

func refusedAs(t *testing.T, r Rules, key string) {
	t.Helper()
	if err := r.Validate(); err == nil || !strings.Contains(err.Error(), key+" is ") {
		t.Errorf("the error is %v, want one about %s", err, key)
	}
}

func TestDefaultRulesAreValid(t *testing.T) {
	equal(t, "the error", DefaultRules().Validate(), nil)
}

// It walks the struct, so a number that is added later needs a range too.
func TestEveryNumberHasARangeAndIsRefusedByItsKey(t *testing.T) {
	r := DefaultRules()
	var walk func(v reflect.Value, key string)
	walk = func(v reflect.Value, key string) {
		switch value := v.Addr().Interface().(type) {
		case *float64:
			defer func(was float64) { *value = was }(*value)
			for _, *value = range []float64{-1, math.NaN(), math.Inf(1)} {
				refusedAs(t, r, key)
			}
		case *int:
			defer func(was int) { *value = was }(*value)
			for _, *value = range []int{-1, math.MaxInt32} {
				refusedAs(t, r, key)
			}
		case *time.Time, *time.Duration, *string, *Grade, *Division:
		default:
			for i := range v.NumField() {
				walk(v.Field(i), strings.TrimPrefix(key+"."+v.Type().Field(i).Tag.Get("toml"), "."))
			}
		}
	}
	walk(reflect.ValueOf(&r).Elem(), "")
}

func TestRulesThatContradictThemselvesAreRefused(t *testing.T) {
	for key, spoil := range map[string]func(*Rules){
		"season.length":               func(r *Rules) { r.Season.Length = 56 }, // A bare number is nanoseconds.
		"season.first_starts_at":      func(r *Rules) { r.Season.FirstStartsAt = opening.AddDate(-2000, 0, 0) },
		"season.reset_deviation":      func(r *Rules) { r.Season.ResetDeviation = 351 },
		"license.start_rating":        func(r *Rules) { r.License.StartRating = 799 },
		"license.start_volatility":    func(r *Rules) { r.License.StartVolatility = 0.2 },
		"grades.c3.min_rating":        func(r *Rules) { r.Grades.C3.MinRating = 1399 },
		"grades.c4.designation":       func(r *Rules) { r.Grades.C4.Designation = " " },
		"classes.relegation_mean":     func(r *Rules) { r.Classes.RelegationMean = 0.3 },
		"mount_advantage.target_high": func(r *Rules) { r.MountAdvantage.TargetHigh = 0.5 },
	} {
		r := DefaultRules()
		spoil(&r)
		refusedAs(t, r, key)
	}
}

func TestGradesAndDivisionsAreReadByNameAlone(t *testing.T) {
	if err := new(Grade).UnmarshalText([]byte("C7")); err == nil {
		t.Error("C7 is read as a grade")
	}
	if err := new(Division).UnmarshalText([]byte("2")); err == nil {
		t.Error("2 is read as a division")
	}
}
