package quiz

import "time"

const day = 24 * time.Hour

// DayOf returns the start of the UTC day that holds t.
func DayOf(t time.Time) time.Time { return t.UTC().Truncate(day) }

// MonthOf returns the start of the UTC month that holds t.
func MonthOf(t time.Time) time.Time {
	year, month, _ := t.UTC().Date()
	return time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
}

func days(n int) time.Duration { return time.Duration(n) * day }
