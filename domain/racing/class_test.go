package racing

import (
	"fmt"
	"slices"
	"testing"
)

// ride runs a creature through rated races of one size in its own class.
func ride(c Career, fieldSize int, places ...int) Career {
	for _, place := range places {
		c = rules.Advance(c, Ride{Division: c.Class.Division(), Rated: true, Status: Finished, Placing: Placing{place, fieldSize}})
	}
	return c
}

func times(n, place int) []int { return slices.Repeat([]int{place}, n) }

func TestPlaceCountsThoseAheadAndIsLastForANonFinisher(t *testing.T) {
	results := finish(7, 2, 2, 0, 30, 0)
	for i, want := range []int{3, 1, 1, 6, 4, 6} {
		equal(t, fmt.Sprint("the placing of entry ", i), PlacingOf(results, i), Placing{want, 6})
	}
}

func TestAPodiumIsThirdOrBetterAndNotLast(t *testing.T) {
	for placing, want := range map[Placing]bool{{1, 2}: true, {2, 2}: false, {3, 3}: false, {3, 4}: true, {4, 9}: false} {
		equal(t, fmt.Sprint("a podium at ", placing), rules.Podium(placing), want)
	}
}

func TestThreeFreeRatedFinishesHomologate(t *testing.T) {
	c := ride(Career{}, 5, 5, 5)
	for _, r := range []Ride{
		{Rated: true, Status: DidNotFinish}, {Rated: true, Status: Disqualified},
		{Rated: false, Status: Finished}, {Rated: true, Paid: true, Status: Finished},
	} {
		equal(t, fmt.Sprintf("the class after %+v", r), rules.Advance(c, r).Class, NoClass)
	}
	equal(t, "the class after a third finish", ride(c, 5, 5).Class, ClassI)
}

func TestClassMoves(t *testing.T) {
	for _, c := range []struct {
		rule       string
		from, want Class
		fieldSize  int
		places     []int
	}{
		{"two podiums", ClassII, ClassII, 5, []int{1, 1, 4}},
		{"the third podium, at once", ClassII, ClassIII, 5, []int{3, 5, 3, 3}},
		{"a podium leaves the window", ClassII, ClassII, 5, slices.Concat([]int{1, 1}, times(8, 4), []int{1})},
		{"a change of class empties the window", ClassII, ClassIII, 5, times(5, 1)},
		{"a mean of 0.4 in nine races", ClassII, ClassII, 10, times(9, 4)},
		{"a mean of 0.4 in ten", ClassII, ClassIII, 10, times(10, 4)},
		{"a mean of 0.41", ClassII, ClassII, 10, append(times(9, 4), 5)},
		{"nothing is above V", ClassV, ClassV, 5, times(12, 1)},
		{"nine poor results", ClassIII, ClassIII, 5, times(9, 5)},
		{"a mean of 0.8", ClassIII, ClassII, 5, times(10, 4)},
		{"a mean of 0.79", ClassIII, ClassIII, 10, append(times(9, 8), 7)},
		{"one podium saves the class", ClassIII, ClassIII, 5, append(times(9, 5), 3)},
		{"each relegation takes a full window", ClassV, ClassIV, 5, times(19, 5)},
		{"nothing is below I", ClassI, ClassI, 5, times(30, 5)},
		{"the way back is promotion", ClassIII, ClassIII, 5, append(times(10, 5), 1, 1, 1)},
	} {
		equal(t, c.rule+": the class", ride(Career{Class: c.from}, c.fieldSize, c.places...).Class, c.want)
	}
}

func TestOnlyRatedRacesInItsOwnClassMoveACreature(t *testing.T) {
	c := ride(Career{Class: ClassIII}, 5, 1, 1)
	for _, r := range []Ride{{Division: T0, Rated: true}, {Division: DivisionII, Rated: true}, {Division: DivisionIII}} {
		r.Status, r.Placing = Finished, Placing{1, 5}
		equal(t, fmt.Sprintf("the class after %+v", r), rules.Advance(c, r).Class, ClassIII)
	}
}

func TestRelegationLeavesTheHighestClassAndDivision(t *testing.T) {
	c := ride(ride(Career{Class: ClassII}, 5, 1, 1, 1), 5, times(20, 5)...)
	equal(t, "the class", c.Class, ClassI)
	equal(t, "the highest class", c.TopClass, ClassIII)
	equal(t, "the highest division", c.TopDivision, DivisionIII)
}
