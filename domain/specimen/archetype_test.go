package specimen

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestEachDescribedBuildIsReportedAsItsArchetype(t *testing.T) {
	low := func(t *rapid.T) float64 { return rapid.Float64Range(0, 0.25).Draw(t, "low") }
	high := func(t *rapid.T) float64 { return rapid.Float64Range(0.75, 1).Draw(t, "high") }
	for want, describe := range map[Archetype]func(*rapid.T, *Genome){
		Sprinter: func(t *rapid.T, g *Genome) {
			g.Mas, g.Legs, g.Len, g.Fib = low(t), 2, high(t), high(t)
		},
		Climber: func(t *rapid.T, g *Genome) {
			g.Legs, g.Mas, g.Fib, g.Met = rapid.IntRange(4, 6).Draw(t, "legs"), high(t), low(t), high(t)
		},
		Funambulist: func(t *rapid.T, g *Genome) {
			g.Sta, g.Tor, g.Legs, g.Foot = low(t), low(t), 3, Claw
		},
		Jumper: func(t *rapid.T, g *Genome) {
			g.Mas, g.Ten = high(t), rapid.Float64Range(0.85, 1).Draw(t, "very high")
		},
		Amphibian: func(t *rapid.T, g *Genome) {
			g.Mas, g.Tor, g.Foot = low(t), high(t), Web
		},
		AllRounder: func(_ *rapid.T, g *Genome) { g.Legs = 4 },
	} {
		t.Run(string(want), rapid.MakeCheck(func(t *rapid.T) {
			genome := drawGenome(t, 0.4, 0.6) // What a description leaves out is middling.
			describe(t, &genome)
			if got := derive(t, genome, nil).Archetype; got != want {
				t.Errorf("%+v is a %s", genome, got)
			}
		}))
	}
}

func TestOnlyWebbedFeetMakeAnAmphibian(t *testing.T) {
	genome := average()
	genome.Mas, genome.Gir, genome.Tor = 0, 0, 1
	for _, genome.Foot = range []Foot{Hoof, Web, Pad, Claw} {
		if got := derive(t, genome, nil).Archetype; (got == Amphibian) != (genome.Foot == Web) {
			t.Errorf("with %s, a light and long body is a %s", genome.Foot, got)
		}
	}
}

func TestArchetypesNameTheirTerrain(t *testing.T) {
	if got, want := Funambulist.ShinesOn(), []string{"ice", "turns", "decline"}; !slices.Equal(got, want) {
		t.Errorf("a funambulist shines on %q, want %q", got, want)
	}
	if got, want := Jumper.StrugglesOn(), []string{"water", "incline"}; !slices.Equal(got, want) {
		t.Errorf("a jumper struggles on %q, want %q", got, want)
	}
}
