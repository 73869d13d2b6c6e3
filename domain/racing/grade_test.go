package racing

import (
	"fmt"
	"testing"
)

func TestAGradeNeedsBothItsRatingAndItsRaces(t *testing.T) {
	for _, c := range []struct {
		rating float64
		races  int
		want   Grade
	}{
		{1399.9, 400, C1}, {1400, 14, C1}, {1400, 15, C2},
		{1549.9, 400, C2}, {1550, 59, C2}, {1550, 60, C3},
		{1699.9, 400, C3}, {1700, 149, C3}, {1700, 150, C4},
		{1849.9, 400, C4}, {1850, 299, C4}, {1850, 300, C5},
		{2049.9, 400, C5}, {2049.9, 14, C1}, {2050, 9, C6},
	} {
		p := veteran(c.rating, C1)
		p.Races = c.races - 1
		equal(t, fmt.Sprintf("the grade at %v after %d races", c.rating, c.races), judged(p).Grade, c.want)
	}
}

func TestGradeIsKeptAt1650AndLostBelow(t *testing.T) {
	equal(t, "C4 at 1650", judged(veteran(1650, C4)).Grade, C4)
	equal(t, "C4 just below", judged(veteran(1649.9, C4)).Grade, C3)
	equal(t, "C3 at 1650", judged(veteran(1650, C3)).Grade, C3)
}

func TestTheGradesBelowTheOneHeldGetTheAllowanceToo(t *testing.T) {
	p := judged(veteran(1500, C5))
	equal(t, "the grade", p.Grade, C3)
	equal(t, "the highest grade ever", p.TopGrade, C5)
}

func TestGradeIsFrozenWhileUnsettled(t *testing.T) {
	for _, rating := range []float64{900, 2300} {
		p := veteran(rating, C3)
		p.Deviation = 200
		equal(t, "the grade", judged(p).Grade, C3)
	}
}

func TestRank100OrBetterWearsC6(t *testing.T) {
	for rank, want := range map[int]Grade{0: C2, 1: C6, 100: C6, 101: C2} {
		equal(t, fmt.Sprint("the badge at rank ", rank), rules.Badge(C2, rank), want)
	}
}
