package main

import (
	"fmt"
	"time"
)

// A target judges a result.
type target func(result float64) string

func atLeast(bound float64) target {
	return func(result float64) string { return verdict("≥", bound, result >= bound) }
}

func atMost(bound float64) target {
	return func(result float64) string { return verdict("≤", bound, result <= bound) }
}

func verdict(relation string, bound float64, met bool) string {
	outcome := "MISSED"
	if met {
		outcome = "met"
	}
	return fmt.Sprintf("target %s %g: %s", relation, bound, outcome)
}

// headline prints a case's result, beside its target if it has one.
func headline(title string, result float64, unit string, judge target) {
	digits := 0
	if result < 10 {
		digits = 2
	}
	line := fmt.Sprintf("\n%-52s %7.*f %-4s", title, digits, result, unit)
	if judge != nil {
		line += judge(result)
	}
	fmt.Println(line)
}

// detail prints one of the figures behind a headline.
func detail(label, format string, args ...any) {
	fmt.Printf("  %-12s %s\n", label, fmt.Sprintf(format, args...))
}

// String describes a sample of a node and its stores, or of one other server.
func (s sample) String() string {
	text := fmt.Sprintf("%6.0f/s; CPU for each %.1f µs", s.rate(), s.micros(0))
	if len(s.cpu) > 1 {
		text += fmt.Sprintf(" + PostgreSQL %.0f + Redis %.0f", s.micros(1), s.micros(2))
	}
	if len(s.took) > 0 {
		text += "; " + s.took.String()
	}
	return text
}

func (l latencies) String() string {
	return fmt.Sprintf("p50 %.1f, p99 %.1f, max %.0f ms", millis(l.percentile(50)), millis(l.percentile(99)), millis(l.percentile(100)))
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// details prints the median round, and how far the others lie from it.
func (c comparison) details(subject, baseline string) {
	detail(subject, "%v", c.median().subject)
	detail(baseline, "%v", c.median().baseline)
	detail("rounds", "%.2f to %.2f of that rate", c[0].ratio(), c[len(c)-1].ratio())
}
