package racing

import (
	"fmt"
	"testing"
)

func TestOnlyDecidedDuelsOfEvenPilotsOnUnequalCreaturesAreTallied(t *testing.T) {
	first, second, retired := finish(1)[0], finish(2)[0], finish(0)[0]
	for name, c := range map[string]struct {
		other Duelist
		want  Tally
	}{
		"the better creature wins": {Duelist{true, 1550, 40, retired}, Tally{Duels: 1, Wins: 1}},
		"the better creature lost": {Duelist{true, 1450, 60, retired}, Tally{Duels: 1}},
		"the other wins":           {Duelist{true, 1500, 60, first}, Tally{Duels: 1, Wins: 1}},
		"a dead heat":              {Duelist{true, 1500, 40, second}, Tally{}},
		"an unsettled pilot":       {Duelist{false, 1500, 40, retired}, Tally{}},
		"ratings too far apart":    {Duelist{true, 1550.1, 40, retired}, Tally{}},
		"creatures too alike":      {Duelist{true, 1500, 40.1, retired}, Tally{}},
	} {
		equal(t, name+": the tally", rules.Tally([]Duelist{{true, 1500, 50, second}, c.other}), c.want)
	}
}

func TestAdvantageHasAWilsonInterval(t *testing.T) {
	for tally, want := range map[Tally][2]float64{
		{Duels: 263, Wins: 81}: {0.2553, 0.3662},
		{Duels: 148, Wins: 15}: {0.0624, 0.1605},
		{Duels: 20, Wins: 0}:   {0, 0.1611},
		{Duels: 20, Wins: 20}:  {0.8389, 1},
	} {
		got, _ := rules.Advantage(tally)
		near(t, "the low end", got.Low, want[0], 5e-5)
		near(t, "the high end", got.High, want[1], 5e-5)
		equal(t, "the rate lying inside", got.Low <= got.WinRate && got.WinRate <= got.High, true)
	}
}

func TestAdvantageIsOnTargetFrom55To60Percent(t *testing.T) {
	for wins, want := range map[int]bool{54: false, 55: true, 60: true, 61: false} {
		got, _ := rules.Advantage(Tally{Duels: 100, Wins: wins})
		equal(t, fmt.Sprintf("%d%% being on target", wins), got.OnTarget, want)
	}
	_, known := rules.Advantage(Tally{})
	equal(t, "an advantage without duels", known, false)
}
