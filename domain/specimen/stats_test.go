package specimen

import (
	"testing"

	"pgregory.net/rapid"
)

func TestAgilityDividesByMassAloneAndSubtractsRigidityLast(t *testing.T) {
	body := unitBody()
	body.Mass, body.LegAgility = 2, 2
	got := derive(t, Genome{Tor: 0.5, Sta: 0, Jnt: 1, Legs: 4, Foot: Pad}, &body).Raw.Agi
	// ((0.8 · 2) / 2) · 1.15 − 0.15. With the stance term in the divisor it
	// would be 0.5457, and with rigidity inside the product 0.8.
	if !near(got, 0.77) {
		t.Errorf("agility is %v, want 0.77", got)
	}
}

func TestMeanAveragesAllEightStats(t *testing.T) {
	if got := (Stats{1, 2, 4, 8, 16, 32, 64, 129}).Mean(); got != 32 {
		t.Errorf("mean is %v, want 32", got)
	}
}

func TestTradeOffsHoldForEveryGenome(t *testing.T) {
	gene := func(of func(*Genome) *float64) func(*rapid.T, *Genome, *Genome) {
		return func(t *rapid.T, less, more *Genome) {
			*of(less) = rapid.Float64Range(0, 0.998).Draw(t, "less")
			*of(more) = rapid.Float64Range(*of(less)+0.001, 1).Draw(t, "more")
		}
	}
	mas := gene(func(g *Genome) *float64 { return &g.Mas })
	for _, row := range []struct {
		more           string
		vary           func(t *rapid.T, less, more *Genome)
		raises, lowers []string
	}{
		{"fib", gene(func(g *Genome) *float64 { return &g.Fib }), []string{"SPD", "ACC"}, []string{"STM"}},
		{"mas", mas, []string{"force"}, []string{"SPD", "ACC", "STM", "JMP"}},
		{"mas past a mass of 0.5", func(t *rapid.T, less, more *Genome) {
			if mas(t, less, more); more.morphology().Mass <= 0.501 {
				t.Skip("too light")
			}
		}, []string{"TRC"}, nil},
		{"gir", gene(func(g *Genome) *float64 { return &g.Gir }), []string{"force", "TRC"}, []string{"SPD", "ACC", "STM", "JMP"}},
		{"sta", gene(func(g *Genome) *float64 { return &g.Sta }), nil, []string{"STB", "AGI"}},
		{"legs", func(t *rapid.T, less, more *Genome) {
			less.Legs = rapid.IntRange(2, 5).Draw(t, "fewer")
			more.Legs = less.Legs + 1
		}, []string{"STB", "ACC", "TRC"}, []string{"SPD", "AGI", "EFF"}},
		{"jnt", gene(func(g *Genome) *float64 { return &g.Jnt }), []string{"STB"}, []string{"AGI"}},
		{"ten", gene(func(g *Genome) *float64 { return &g.Ten }), []string{"JMP", "EFF"}, nil},
	} {
		t.Run("more "+row.more, rapid.MakeCheck(func(t *rapid.T) {
			less := genomes.Draw(t, "genome")
			more := less
			row.vary(t, &less, &more)
			before, after := quantities(derive(t, less, nil)), quantities(derive(t, more, nil))
			for _, name := range row.raises {
				if after[name] <= before[name] {
					t.Errorf("%s went from %v to %v, and should rise", name, before[name], after[name])
				}
			}
			for _, name := range row.lowers {
				if after[name] >= before[name] {
					t.Errorf("%s went from %v to %v, and should fall", name, before[name], after[name])
				}
			}
		}))
	}
}

func quantities(s Specimen) map[string]float64 {
	return map[string]float64{
		"SPD": s.Raw.Spd, "ACC": s.Raw.Acc, "STM": s.Raw.Stm, "STB": s.Raw.Stb,
		"AGI": s.Raw.Agi, "TRC": s.Raw.Trc, "JMP": s.Raw.Jmp, "EFF": s.Raw.Eff,
		"force": s.Morphology.Force,
	}
}
