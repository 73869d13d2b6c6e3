package boards_test

import (
	"strings"
	"testing"
	"time"
)

// member is a test player's name in Redis.
func member(n byte) string { return strings.Repeat("\x00", 7) + string(n) }

func TestCheckFindsEachKindOfDamageAndRebuildMendsIt(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(player{n: 1, rating: 1500, country: "FR"}, player{n: 2, rating: 1400}, player{n: 3, rating: 1300, hidden: true})
	row := func(n byte) string { return r.HGet(t.Context(), r.live()+"rows", member(n)).Val() }

	for _, c := range []struct {
		verb, key string
		args      []any
		want      string
	}{
		{"ZREM", "PILOTS:1:country:FR", []any{member(1)}, id(1) + " is missing from PILOTS:1:country:FR"},
		{"ZINCRBY", "PILOTS:1", []any{1e-9, member(2)}, id(2) + " has 1400.000000001 on PILOTS:1, and should have 1400"},
		{"ZADD", "PILOTS:1", []any{1300, member(3)}, id(3) + " is on PILOTS:1, and should not be"},
		{"ZADD", "QUIZ:0:club:none", []any{1300, member(1)}, id(1) + " is on QUIZ:0:club:none, and should not be"},
		{"ZADD", "PILOTS:1", []any{1300, member(9)}, id(9) + " is on PILOTS:1, and should not be"},
		{"HSET", "rows", []any{member(9), row(2)}, id(9) + " is on PILOTS:1, and should not be"},
		{"HSET", "rows", []any{member(2), strings.Replace(row(2), "P002", "Anon", 1)}, "Anon"},
		{"HDEL", "rows", []any{member(2)}, id(2) + " has a row that leaves out PILOTS:1"},
		{"HSET", "rows", []any{member(1), "\xff\xff" + row(1)[2:]}, id(1) + " would not fall due by 2026-01-23T12:00:00Z"},
		{"HSET", "rows", []any{member(2), row(2)[:len(row(2))-8] + row(1)[len(row(1))-8:]}, id(2) + " has a row with 1500 for PILOTS:1, and should have 1400"},
		{"HSET", "tallies", []any{"PILOTS:1:2", 1, "PILOTS:1:3", 1}, "counts 1 pilots of grade C2, and should count 2"},
	} {
		r.do(append([]any{c.verb, r.live() + c.key}, c.args...)...)
		if _, got := l.check(); !strings.Contains(got, c.want) {
			t.Errorf("after %s %s: got %s, want %q", c.verb, c.key, got, c.want)
		}
		l.rebuild()
		l.agrees(2)
	}
}

func TestCheckFindsAMemberWhoWouldSoonFallDueUnnoticed(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(player{n: 1, rating: 1500})
	l.Clock.Set(time.Date(2026, time.January, 23, 0, 0, 0, 0, time.UTC))
	l.rebuild()
	l.agrees(1)
	r.do("ZREM", r.live()+"due", member(1))

	_, got := l.check()
	equal(t, "the differences", got, `["player `+id(1)+` would not fall due by 2026-01-23T12:00:00Z"]`)
}

func TestCheckDescribesTheSameDamageInTheSameWords(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(player{n: 1, rating: 1500, country: "FR"})
	rows := r.live() + "rows"
	r.do("HSET", rows, member(9), r.HGet(t.Context(), rows, member(1)).Val())

	for range 20 {
		_, got := l.check()
		equal(t, "the differences", got, `["player `+id(9)+` is on PILOTS:1, and should not be"]`)
	}
}

func TestCheckRaisesNoFalseAlarmUnderLoad(t *testing.T) {
	const size = 30
	l := start(t)
	l.seed(ladder(size)...)
	l.keepRacing(size)

	for range 3 {
		l.agrees(size)
	}
}

func TestCheckStopsAtAHundredDifferences(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(600)...)
	r.do("DEL", r.live()+"PILOTS:1")

	_, differences := l.check()
	equal(t, "the differences", strings.Count(differences, "is missing"), 100)
}
