package specimen

import (
	"encoding/json"
	"errors"
	"flag"
	"log"
	"math"
	"os"
	"reflect"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // The command line still overrides it.
		log.Fatal(err)
	}
	m.Run()
}

var genomes = rapid.Custom(func(t *rapid.T) Genome { return drawGenome(t, 0, 1) })

func drawGenome(t *rapid.T, low, high float64) Genome {
	gene := func(name string) float64 { return rapid.Float64Range(low, high).Draw(t, name) }
	return Genome{
		Len: gene("len"), Fib: gene("fib"), Met: gene("met"),
		Sta: gene("sta"), Tor: gene("tor"), Jnt: gene("jnt"),
		Gir: gene("gir"), Ten: gene("ten"), Mas: gene("mas"),
		Legs: rapid.IntRange(2, 6).Draw(t, "legs"),
		Foot: rapid.SampledFrom([]Foot{Hoof, Web, Pad, Claw}).Draw(t, "foot"),
	}
}

func average() Genome { return Genome{0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 4, Pad} }

func unitBody() Morphology { return Morphology{1, 1, 1, 1, 1, 1, 1, 1, 1} }

func derive(t rapid.TB, g Genome, own *Morphology) Specimen {
	t.Helper()
	s, err := New(g, own)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-7 }

func allNear[T Stats | Morphology](got, want T) bool {
	g, w := reflect.ValueOf(got), reflect.ValueOf(want)
	for i := range g.NumField() {
		if !near(g.Field(i).Float(), w.Field(i).Float()) {
			return false
		}
	}
	return true
}

func TestWorkedExamples(t *testing.T) {
	data, err := os.ReadFile("../testdata/worked-examples.json")
	if err != nil {
		t.Fatal(err)
	}
	var examples struct {
		Specimens []struct {
			Genome     Genome
			Morphology Morphology
			Raw        Stats
		}
	}
	if err := json.Unmarshal(data, &examples); err != nil || len(examples.Specimens) == 0 {
		t.Fatalf("no examples were read: %v", err)
	}
	for i, want := range examples.Specimens {
		got := derive(t, want.Genome, nil)
		if !allNear(got.Morphology, want.Morphology) {
			t.Errorf("example %d: morphology is %+v, want %+v", i, got.Morphology, want.Morphology)
		}
		if !allNear(got.Raw, want.Raw) {
			t.Errorf("example %d: stats are %+v, want %+v", i, got.Raw, want.Raw)
		}
	}
}

func TestOwnMorphologyReplacesTheBuiltInOne(t *testing.T) {
	own := Morphology{
		Mass: 2, Force: 1, PowerToWeight: 3, FootGrip: 2,
		LegSpeed: 2, LegAccel: 1.1, LegStability: 1, LegAgility: 3, LegEfficiency: 1.7,
	}
	got := derive(t, average(), &own)
	want := Stats{Spd: 6.5, Acc: 0.72, Stm: 1.05 / 1.7, Stb: 1.24, Agi: 1.125, Trc: 1.95, Jmp: 0.525, Eff: 1}
	if !allNear(got.Raw, want) {
		t.Errorf("stats are %+v, want %+v", got.Raw, want)
	}
	if got.Morphology != own {
		t.Errorf("morphology is %+v, want it as sent", got.Morphology)
	}
}

func TestImpossibleValuesAreRefusedByField(t *testing.T) {
	for _, c := range []struct {
		field string
		spoil func(*Genome, *Morphology)
	}{
		{"genome.len", func(g *Genome, _ *Morphology) { g.Len = 1.0001 }},
		{"genome.fib", func(g *Genome, _ *Morphology) { g.Fib = -0.0001 }},
		{"genome.met", func(g *Genome, _ *Morphology) { g.Met = math.NaN() }},
		{"genome.mas", func(g *Genome, _ *Morphology) { g.Mas = math.Inf(1) }},
		{"genome.legs", func(g *Genome, _ *Morphology) { g.Legs = 1 }},
		{"genome.legs", func(g *Genome, _ *Morphology) { g.Legs = 7 }},
		{"genome.foot", func(g *Genome, _ *Morphology) { g.Foot = "hoof" }},
		{"morphology.mass", func(_ *Genome, m *Morphology) { m.Mass = 0 }},
		{"morphology.mass", func(_ *Genome, m *Morphology) { m.Mass = -1.4 }},
		{"morphology.force", func(_ *Genome, m *Morphology) { m.Force = -1 }},
		{"morphology.footGrip", func(_ *Genome, m *Morphology) { m.FootGrip = math.NaN() }},
		{"morphology.legAgility", func(_ *Genome, m *Morphology) { m.LegAgility = math.Inf(1) }},
		{"morphology.legSpeed", func(_ *Genome, m *Morphology) { m.LegSpeed, m.PowerToWeight = 1e200, 1e199 }},
	} {
		genome, body := average(), unitBody()
		c.spoil(&genome, &body)
		_, err := New(genome, &body)
		if refusal, ok := errors.AsType[*FieldError](err); !ok || refusal.Field != c.field {
			t.Errorf("%+v, %+v: error is %v, want one about %s", genome, body, err, c.field)
		}
	}
}

func TestWhatIsAcceptedCanBeSentAsJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.SliceOfN(rapid.Float64Range(math.SmallestNonzeroFloat64, math.MaxFloat64), 9, 9).Draw(t, "body")
		s, err := New(genomes.Draw(t, "genome"), &Morphology{v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8]})
		if err != nil {
			t.Skip("refused")
		}
		if _, err := json.Marshal(s); err != nil {
			t.Fatal(err)
		}
	})
}

func TestStoredNamesNeverChange(t *testing.T) {
	got, err := json.Marshal([]any{Genome{Legs: 2, Foot: Web}, Morphology{}})
	want := `[{"len":0,"fib":0,"met":0,"sta":0,"tor":0,"jnt":0,"gir":0,"ten":0,"mas":0,"legs":2,"foot":"WEB"},` +
		`{"mass":0,"force":0,"powerToWeight":0,"footGrip":0,"legSpeed":0,"legAccel":0,"legStability":0,"legAgility":0,"legEfficiency":0}]`
	if err != nil || string(got) != want {
		t.Errorf("stored as %s (%v), want %s", got, err, want)
	}
}
