package quiz_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain/quiz"
)

// keyed reads options that are parted by commas, of which the right one ends in a star. A prompt may follow a bar.
func keyed(text string) quiz.Content {
	text, prompt, _ := strings.Cut(text, "|")
	key := slices.IndexFunc(strings.Split(text, ","), func(option string) bool { return strings.HasSuffix(option, "*") })
	return quiz.Content{Prompt: prompt, Options: strings.Split(strings.Replace(text, "*", "", 1), ","), CorrectOption: key}
}

func TestAnEditVoidsTheEarlierAnswersIfItSaysSoOrProvesTheirKeyWrong(t *testing.T) {
	const keep, void, unknown = quiz.KeepAnswers, quiz.VoidAnswers, quiz.EarlierAnswers("")
	for _, c := range []struct {
		was, is    string
		said, want quiz.EarlierAnswers
	}{
		{"Lotus*,Fiat,Saab", "Lotus,Fiat*,Saab", unknown, void},
		{"Lotus*,Fiat,Saab", "Fiat*,Saab", unknown, void},
		{"Lotus*,Fiat,Saab", "Tatra*,Lotus,Saab", unknown, void},
		{"Lotus*,Fiat,Saab", "Saab,Lotus*,Tatra", unknown, keep},
		{"Lotus*,Fiat|Who biult it?", "Lotus*,Fiat|Who built it?", unknown, keep},
		{"Citroe\u0308n\u00a0DS *,Fiat", "Citroën DS*,Fiat", unknown, keep},
		{"Gambia*,Kenya", "Zambia*,Kenya", unknown, unknown},
		{"Lotsu*,Fiat", "Fiat,Lotus*", unknown, keep},
		{"Lamborgini Miura*,Fiat", "Lamborghini Miura*,Fiat", unknown, keep},
		{"citroen DS*,Fiat", "Citroën DS*,Fiat", unknown, keep},
		{"Ferrarri*,Fiat", "Ferrari*,Fiat", unknown, keep},
		{"Mercedes-Bnez*,Fiat", "Mercedes-Benz*,Fiat", unknown, keep},
		{"alfa romeo*,Fiat", "Alfa Romeo*,Fiat", unknown, keep},
		{"Ethanol*,Diesel", "Methanol*,Diesel", unknown, unknown},
		{"Samoa*,Fiji", "Samoan*,Fiji", unknown, unknown},
		{"XXXIV*,X", "XXXVI*,X", unknown, unknown},
		{"Lotsu*,Fait,Saab", "Lotus,Fiat*,Saab", unknown, unknown},
		{"Lotus*,Fiat,Saab", "Tatra*,Fiat,Saab", unknown, unknown},
		{"1963*,1980,1990", "1964*,1980,1990", unknown, unknown},
		{"1.5 litres*,2 litres", "15 litres*,2 litres", unknown, unknown},
		{"€*,¥", "£*,¥", unknown, unknown},
		{"東京*,大阪", "京都*,大阪", unknown, unknown},
		{"Oversteer*,Grip", "Understeer*,Grip", unknown, unknown},
		{"SOHC*,OHV", "DOHC*,OHV", unknown, unknown},
		{"Type A*,Type C", "Type B*,Type C", unknown, unknown},
		{"Austria*,Italy", "Australia*,Italy", unknown, unknown},
		{"12354*,9", "12345*,9", unknown, unknown},
		{"Mk IV*,Mk I", "Mk VI*,Mk I", unknown, unknown},
		{"Martial*,Marital", "Martial,Marital*", unknown, void},
		{"1 mW*,1 kW", "1 MW*,1 kW", unknown, unknown},
		{"-40*,0", "40*,0", unknown, unknown},
		{"ano*,mes", "año*,mes", unknown, unknown},
		{"Germany*,Italy|Where?", "Deutschland*,Italien|Wo?", unknown, unknown},
		{"100*,160|In km/h?", "62*,100|In mph?", unknown, unknown},
		{"Gambia*,Kenya", "Zambia*,Kenya", void, void},
		{"Lotsu*,Fiat", "Lotus*,Fiat", keep, keep},
		{"Gambia*,Kenya|Lusaka?", "Gambia*,Kenya|Banjul?", void, void},
		{"Zambia*,Kenya", "Zambia*,Kenya", void, keep},
	} {
		if got := keyed(c.is).EarlierAnswers(keyed(c.was), c.said); got != c.want {
			t.Errorf("from %s to %s, with %q said: got %q, want %q", c.was, c.is, c.said, got, c.want)
		}
	}
}

func TestAMarqueTellsIfItTellsOptionsApart(t *testing.T) {
	for _, c := range []struct {
		marque, options string
		tells           bool
	}{
		{"Lotus", "Lotus,Fiat", true},
		{"Lotus", "The LOTUS Elise,Fiat 500", true},
		{"Mercedes-Benz", "Mercedes,BMW", true},
		{"Mercedes-Benz", "Mercedes W196,Maserati 250F", true},
		{"Alfa Romeo", "Alfa 158,Alfa 159", false},
		{"Land Rover", "Land Rover Defender,Rover 75", true},
		{"トヨタ", "トヨタ自動車,日産自動車", true},
		{"Volkswagen", "VW,Opel", true},
		{"Volkswagen", "VW,Volvo", true},
		{"Volkswagen", "VW Golf,VW Polo", false},
		{"VW", "Volkswagen Golf,Opel Astra", true},
		{"General Motors", "GM,Ford", true},
		{"GM", "General Motors,Ford", true},
		{"Chevrolet", "Chevy Camaro,Holden Monaro", true},
		{"Jaguar", "A Jag,A Bentley", true},
		{"BMW", "BMW M3,BMW M5", false},
		{"BMW", "Berlin,Munich", false},
		{"Aston Martin", "At the front,In the middle", false},
		{"Ford", "FWD,RWD,for both", false},
		{"Lotus", "Lotus Elise,Lotus Elan", false},
		{"Ford", "Oxford,Cambridge,?", false},
		{"", "?,Fiat", false},
	} {
		if got := quiz.MarqueTells(quiz.MarqueID(c.marque), strings.Split(c.options, ",")); got != c.tells {
			t.Errorf("%q tells of %s: %v", c.marque, c.options, got)
		}
	}
}

func TestADrawKeepsOneAtRandomAndTakesTheNineThatFitBest(t *testing.T) {
	candidates := make([]quiz.Candidate, 120)
	for i := range candidates {
		candidates[i] = quiz.Candidate{Number: i, Estimate: quiz.Easy, Difficulty: quiz.Difficulty{Logits: float64(i-60) / 20, Weight: 25}}
	}
	// 1743.2 is 1.4 logits, so number 80 fits best. Two have not settled, and go by their estimates.
	candidates[5].Estimate, candidates[5].Difficulty.Weight, candidates[79].Difficulty.Weight = quiz.Hard, 24, 24
	var numbers []int
	for _, c := range rules.Draw(candidates, 10, quiz.Progress{Overall: quiz.Rating{Value: 1743.2, Answers: 1}}, seeded()) {
		numbers = append(numbers, c.Number)
	}
	if slices.Sort(numbers); !slices.Equal(numbers, []int{0, 5, 76, 77, 78, 80, 81, 82, 83, 84}) {
		t.Errorf("drew %v", numbers)
	}
}

func TestAStreakLastsUntilADayIsMissed(t *testing.T) {
	for _, c := range []struct {
		daysAgo []int
		want    quiz.Streak
	}{
		{nil, quiz.Streak{}},
		{[]int{1, 0}, quiz.Streak{Current: 2, Best: 2}},
		{[]int{5, 4, 3, 1}, quiz.Streak{Current: 1, Best: 3}},
		{[]int{3, 2}, quiz.Streak{Best: 2}},
	} {
		var finished []time.Time
		for _, n := range c.daysAgo {
			finished = append(finished, quiz.DayOf(noon).AddDate(0, 0, -n))
		}
		if got := quiz.StreakOf(finished, noon); got != c.want {
			t.Errorf("dailies %d days ago give %+v, want %+v", c.daysAgo, got, c.want)
		}
	}
}
