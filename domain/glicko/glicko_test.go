package glicko

import (
	"encoding/json"
	"flag"
	"log"
	"math"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line still overrides it.
		log.Fatal(err)
	}
	m.Run()
}

var paper = System{Tau: 0.5, Scale: 173.7178, Tolerance: 1e-6}

func near(t rapid.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func TestPublishedValues(t *testing.T) {
	dir := os.Getenv("PITBOARD_TEST_DATA")
	if dir == "" {
		t.Skip("PITBOARD_TEST_DATA is not set")
	}
	data, err := os.ReadFile(filepath.Join(dir, "glicko2-published.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		ID       string
		Tau      float64
		Player   struct{ Rating, RD, Volatility float64 }
		Games    []struct{ Rating, RD, Score float64 }
		Expected map[string]struct{ Value, Tolerance float64 }
	}
	if err := json.Unmarshal(data, &cases); err != nil || len(cases) == 0 {
		t.Fatalf("no cases were read: %v", err)
	}
	for _, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			var games []Game
			for _, g := range c.Games {
				games = append(games, Game{Opponent: Rating{Value: g.Rating, Deviation: g.RD}, Score: g.Score, Weight: 1})
			}
			system := paper
			system.Tau = c.Tau
			r := system.Update(Rating{c.Player.Rating, c.Player.RD, c.Player.Volatility}, games)
			got := map[string]float64{"rating": r.Value, "rd": r.Deviation, "volatility": r.Volatility}
			for name, want := range c.Expected {
				near(t, name, got[name], want.Value, want.Tolerance)
			}
		})
	}
}

func TestWeightMultipliesBothSums(t *testing.T) {
	player, rival := Rating{1500, 200, 0.06}, Rating{1650, 80, 0.06}
	quarter := Game{Opponent: rival, Score: 1, Weight: 0.25}
	got := paper.Update(player, []Game{quarter, quarter, quarter, quarter})
	want := paper.Update(player, []Game{{Opponent: rival, Score: 1, Weight: 1}})
	near(t, "rating", got.Value, want.Value, 1e-9)
	near(t, "deviation", got.Deviation, want.Deviation, 1e-9)
}

func TestAPeriodWithoutGamesRaisesTheDeviationAlone(t *testing.T) {
	got := System{Scale: 100}.Update(Rating{1700, 8, 0.06}, nil)
	near(t, "deviation", got.Deviation, 10, 1e-12) // √(8² + 6²)
	near(t, "rating", got.Value, 1700, 0)
	near(t, "volatility", got.Volatility, 0.06, 0)
}

func TestVolatilityIsCappedBeforeTheDeviationIsComputed(t *testing.T) {
	player := Rating{1500, 50, 0.1}
	upset := []Game{{Opponent: Rating{Value: 2500}, Score: 1, Weight: 20}}
	if free := paper.Update(player, upset); free.Volatility < 0.11 {
		t.Fatalf("the upset raises volatility only to %v", free.Volatility)
	}
	capped := paper
	capped.MaxVolatility = 0.1
	got := capped.Update(player, upset)
	near(t, "volatility", got.Volatility, 0.1, 0)

	expected := 1 / (1 + math.Exp(1000/173.7178))
	phiStar := math.Hypot(50/173.7178, 0.1)
	near(t, "deviation", got.Deviation, 173.7178/math.Sqrt(1/(phiStar*phiStar)+20*expected*(1-expected)), 1e-9)
}

func TestExtremeUpsetsGiveFiniteValuesAndTheRightDirection(t *testing.T) {
	ratings := rapid.Custom(func(t *rapid.T) Rating {
		return Rating{
			Value:      rapid.Float64Range(-1e6, 1e6).Draw(t, "rating"),
			Deviation:  rapid.Float64Range(0.01, 350).Draw(t, "deviation"),
			Volatility: rapid.Float64Range(1e-4, 0.1).Draw(t, "volatility"),
		}
	})
	system := paper
	system.MaxVolatility = 0.1
	rapid.Check(t, func(t *rapid.T) {
		player, score := ratings.Draw(t, "player"), float64(rapid.IntRange(0, 1).Draw(t, "score"))
		var games []Game
		for _, rival := range rapid.SliceOfN(ratings, 1, 200).Draw(t, "rivals") {
			games = append(games, Game{Opponent: rival, Score: score, Weight: 1})
		}
		got := system.Update(player, games)
		near(t, "volatility", got.Volatility, 0.05, 0.05)
		near(t, "deviation", got.Deviation, 176, 176)
		// No game is worth more than the variance, in Glicko-2 units.
		most := float64(len(games)) * got.Deviation * got.Deviation / system.Scale
		near(t, "gain from wins, or loss from defeats", (got.Value-player.Value)*(2*score-1), most/2, most/2+1e-6)
	})
}

// The solver stops after maxSteps whatever happens, so this checks that it has
// found the root of the paper's f by then.
func TestSolverConvergesWithinItsBound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		sigma := rapid.Float64Range(0.001, 0.1).Draw(t, "σ")
		phi := rapid.Float64Range(0.01, 2.1).Draw(t, "φ")
		expected := 1 / (1 + math.Exp(rapid.Float64Range(-maxLogit, maxLogit).Draw(t, "logit")))
		v := 1 / (expected * (1 - expected))
		delta := v * (rapid.Float64Range(0, 1).Draw(t, "score") - expected)
		f := func(x float64) float64 {
			return math.Exp(x)*(delta*delta-phi*phi-v-math.Exp(x))/(2*math.Pow(phi*phi+v+math.Exp(x), 2)) - (x-math.Log(sigma*sigma))/0.25
		}
		x := 2 * math.Log(paper.volatility(sigma, phi, v, delta))
		if below, above := f(x-2e-6), f(x+2e-6); !(below*above <= 0) {
			t.Errorf("f is %v and %v on the two sides of %v", below, above, x)
		}
	})
}
