package importer

import (
	"fmt"
	"math"
	"strconv"
	"testing"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"pgregory.net/rapid"
)

func TestDatesAreReadAsPeopleSpellThem(t *testing.T) {
	for want, cells := range map[string][]string{
		"2024-09-03T00:00:00Z": {
			"2024-09-03", "2024/9/3", "20240903", "03.09.2024", "3-9-2024", "3 Sep 2024", "3-sep-2024", "3 Sept. 2024",
			"3rd September 2024", "Tuesday, September 3, 2024", "２０２４-０９-０３", "1725321600", "1725321600000", "3/9/2024 12:00 am",
		},
		"2024-09-03T15:04:00Z": {
			"2024-09-03t15:04:00z", "2024-09-03 15:04", "2024-09-03 3:04\u202fPM", "Sep 3, 2024 at 3:04 PM", "2024-09-03 15:04:00+00",
			"2024-09-03T20:34:00+05:30", "2024-09-03T11:04:00-0400", "Tue, 03 Sep 2024 15:04:00 GMT", "2024-09-03 17:04 UTC+2",
			"2024-09-04 01:04:00 +1000",
		},
		"1950-05-13T15:04:05.123456Z": {"1950-05-13T15:04:05.123456789Z", "13.05.1950 15:04:05,123456"},
	} {
		for _, cell := range cells {
			if got, err := parseTime(cell, DayFirst); err != nil || got.Format(time.RFC3339Nano) != want {
				t.Errorf("%q is %v, %v; want %s", cell, got, err, want)
			}
		}
	}
}

func TestADoubtfulDateSaysWhy(t *testing.T) {
	for cell, want := range map[string]string{
		"03/09/24":             "the year has two digits",
		"3-Sep-24 15:04":       "the year has two digits",
		"45538":                "serial number",
		"2024-09-03 15:04 CST": `time zone "CST"`,
		"2024-09-03 25:00":     "time of day",
		"31/02/2024":           "no day of the calendar",
		"2023-02-29":           "is not a date",
		"2024":                 "is not a date",
		"yesterday":            "is not a date",
	} {
		_, err := parseTime(cell, DayFirst)
		wantWithin(t, fmt.Sprint(err), want)
	}
}

func TestAnyInstantSurvivesBeingWritten(t *testing.T) {
	layouts := []string{time.RFC3339, time.RFC1123Z, "2006-01-02 15:04:05 -0700", "January 2, 2006 3:04:05 PM -07:00", "02/01/2006 15:04:05Z07:00"}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(-5e9, 5e9).Draw(t, "unix"), 0)
		zone := time.FixedZone("", 15*60*rapid.IntRange(-48, 56).Draw(t, "quarter hours"))
		cell := want.In(zone).Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		if got, err := parseTime(cell, DayFirst); err != nil || !got.Equal(want) {
			t.Fatalf("%q is %v, %v", cell, got, err)
		}
	})
}

func TestAnyDurationSurvivesBeingWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.IntRange(0, math.MaxInt32).Draw(t, "ms")
		cells := []string{
			strconv.Itoa(want), fmt.Sprintf("%d.0", want), fmt.Sprintf("%d ms", want), fmt.Sprintf("%.3f s", float64(want)/1000),
			strconv.FormatFloat(float64(want), 'E', -1, 64),
			fmt.Sprintf("%d:%02d:%02d.%03d", want/3_600_000, want/60_000%60, want/1000%60, want%1000),
		}
		for _, locale := range []string{"en", "de", "fr", "de-CH"} {
			cells = append(cells, message.NewPrinter(language.MustParse(locale)).Sprint(want))
		}
		for _, cell := range cells {
			if got, err := (numberStyle{thousands: ",."}).milliseconds(tidy(cell)); err != nil || got != want {
				t.Fatalf("%q is %d, %v", cell, got, err)
			}
		}
	})
}
