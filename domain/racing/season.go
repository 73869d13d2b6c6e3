package racing

import "time"

const day = 24 * time.Hour

// The calendar counts in microseconds, since a time.Duration ends at 292 years.

// At returns the number of the season that t lies in. All time before the
// first season is season 0.
func (s SeasonRules) At(t time.Time) int {
	since := t.UnixMicro() - s.FirstStartsAt.UnixMicro()
	if since < 0 {
		return 0
	}
	return int(since/s.Length.Microseconds()) + 1
}

// End returns the first instant after a season, which is when the next starts.
func (s SeasonRules) End(season int) time.Time {
	return time.UnixMicro(s.FirstStartsAt.UnixMicro() + int64(season)*s.Length.Microseconds()).UTC()
}

// MondayBefore returns the last Monday 00:00 UTC that is not after t.
func MondayBefore(t time.Time) time.Time {
	// Truncate counts from January 1 of the year 1, which was a Monday.
	return t.UTC().Truncate(7 * day)
}

func wholeDays(from, to time.Time) int64 {
	return (to.UnixMicro() - from.UnixMicro()) / day.Microseconds()
}
