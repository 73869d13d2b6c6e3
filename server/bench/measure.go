package main

import (
	"cmp"
	"slices"
	"time"
)

// A sample is what one turn of a case or a baseline did, and what that cost.
type sample struct {
	count   int
	elapsed time.Duration
	// cpu holds the processor time of each server that was watched.
	cpu  []time.Duration
	took latencies
	// behind is how much of the time passed in waiting for the projector.
	behind time.Duration
}

// measure times work, which sets the sample's count and latencies.
func measure(pids []int, work func(*sample) error) (sample, error) {
	var s sample
	before, err := cpuTimes(pids)
	if err != nil {
		return s, err
	}
	began := time.Now()
	if err := work(&s); err != nil {
		return s, err
	}
	s.elapsed = time.Since(began)
	s.cpu, err = cpuTimes(pids)
	for i := range before {
		s.cpu[i] -= before[i]
	}
	return s, err
}

func (s sample) rate() float64 { return float64(s.count) / s.elapsed.Seconds() }

// micros returns one server's processor time for each thing done, in microseconds.
func (s sample) micros(server int) float64 {
	return float64(s.cpu[server].Microseconds()) / float64(s.count)
}

// A turn measures something for a time.
type turn func(time.Duration) (sample, error)

// A pair is a turn of a case, and the turn of its baseline just before.
type pair struct{ subject, baseline sample }

func (p pair) ratio() float64 { return p.subject.rate() / p.baseline.rate() }

// A comparison holds the rounds of one case, lowest ratio first.
type comparison []pair

func (c comparison) median() pair { return c[(len(c)-1)/2] }

// compare warms up a case and its baseline, and then has them take turns.
func (s settings) compare(subject, baseline turn) (comparison, error) {
	if _, err := takeTurns(subject, baseline, []time.Duration{s.Time / 4}); err != nil {
		return nil, err
	}
	return takeTurns(subject, baseline, slices.Repeat([]time.Duration{s.Time}, max(1, s.Rounds)))
}

// takeTurns runs a case and its baseline in turns, so that a machine whose speed drifts treats them alike.
func takeTurns(subject, baseline turn, times []time.Duration) (comparison, error) {
	rounds := make(comparison, len(times))
	for i, d := range times {
		var err error
		if rounds[i].baseline, err = baseline(d); err != nil {
			return nil, err
		}
		if rounds[i].subject, err = subject(d); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(rounds, func(a, b pair) int { return cmp.Compare(a.ratio(), b.ratio()) })
	return rounds, nil
}
