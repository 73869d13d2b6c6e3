package racing

import (
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestAPackedLicenseUnpacksToItself(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number, level := rapid.Float64Range(0, 4000), rapid.Int8Range(0, 5)
		want := License{
			Rating: number.Draw(t, "rating"), Deviation: number.Draw(t, "deviation"), Volatility: number.Draw(t, "volatility"),
			HighWater: number.Draw(t, "high water"), Races: rapid.IntRange(0, math.MaxInt32).Draw(t, "races"),
			LastRaceAt: time.UnixMicro(rapid.Int64Range(-6e16, 6e16).Draw(t, "last race")).UTC(),
			Grade:      Grade(level.Draw(t, "grade")), TopGrade: Grade(level.Draw(t, "top")), PromotedTo: Division(level.Draw(t, "promotion")),
		}
		for range rapid.IntRange(0, 3).Draw(t, "runs") {
			want.Form = append(want.Form, Run{Division: Division(level.Draw(t, "division")), Won: rapid.Bool().Draw(t, "won"), Gain: number.Draw(t, "gain")})
		}
		packed := want.Pack()
		if got, err := UnpackLicense(packed); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
		if _, err := UnpackLicense(packed[:len(packed)-1]); err == nil {
			t.Fatal("a license that was cut short was read")
		}
	})
}
