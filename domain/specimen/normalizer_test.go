package specimen

import (
	"testing"

	"pgregory.net/rapid"
)

// The values come from a separate implementation of the generator and the
// formulas. If this fails, every card in every game has changed.
func TestSampleIsTheSameBitForBit(t *testing.T) {
	want := bounds{
		stats: [statCount]span{
			{0.28355849800626465, 4.78410283954519},
			{0.5026150697278025, 1.404910618595699},
			{0.17939106075476072, 2.629609784388092},
			{0.28367748457049585, 1.8407682549684092},
			{0.1223489904118038, 1.6129536228396524},
			{0.4200600536287613, 1.3257939424198786},
			{0.13511553006215832, 1.9581185157492123},
			{0.41684188165478603, 1.7731282058033107},
		},
		mass:          span{0.30293283189891523, 1.1496124558179883},
		powerToWeight: span{0.6522589230243292, 1.4893503947109858},
	}
	if got := *sampleBounds(); got != want {
		t.Errorf("bounds are\n%v, want\n%v", got, want)
	}
}

func TestCardIsTheRawStatsPlaceInTheSample(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := derive(t, genomes.Draw(t, "genome"), nil)
		for i, raw := range s.Raw.values() {
			in := sampleBounds().stats[i]
			card, normalized := s.Card.values()[i], s.Normalized.Stats.values()[i]
			if !near(card, 100*normalized) {
				t.Fatalf("stat %d is %v on the card and %v normalized", i, card, normalized)
			}
			back := in.least + normalized*(in.greatest-in.least)
			if want := min(max(raw, in.least), in.greatest); !near(back, want) {
				t.Fatalf("stat %d normalizes to %v, which stands for %v and not %v", i, normalized, back, want)
			}
		}
	})
}

func TestCornerGenomesAreClampedAndTheirRawStatsAreNot(t *testing.T) {
	fastest := derive(t, Genome{Len: 1, Fib: 1, Legs: 2, Foot: Hoof}, nil)
	// (0.5 + 1.6) · (0.6 + 0.8) · (0.7 + 0.6 · 0.45/0.3) · 1.1
	if !near(fastest.Raw.Spd, 5.1744) || fastest.Card.Spd != 100 {
		t.Errorf("top speed is %v raw and %v on the card, want 5.1744 and 100", fastest.Raw.Spd, fastest.Card.Spd)
	}
	if n := fastest.Normalized; n.Mass != 0 || n.PowerToWeight != 1 {
		t.Errorf("the lightest body has mass %v and power-to-weight %v, want 0 and 1", n.Mass, n.PowerToWeight)
	}
	slowest := derive(t, Genome{Mas: 1, Gir: 1, Legs: 6, Foot: Hoof}, nil)
	if slowest.Card.Spd != 0 || slowest.Normalized.Mass != 1 {
		t.Errorf("the heaviest body has speed %v and mass %v, want 0 and 1", slowest.Card.Spd, slowest.Normalized.Mass)
	}
}
