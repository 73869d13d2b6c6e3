package engine

import (
	"fmt"
	"maps"
	"testing"

	"pgregory.net/rapid"
)

// stored is what some commands leave in an empty Redis, by key and member.
type stored map[[2]any]string

func (s stored) apply(commands []command) {
	for _, c := range commands {
		verb, key, args := c[0], c[1], c[2:]
		if args[0] == "LT" {
			args = args[1:]
		}
		for ; len(args) >= 2; args = args[2:] {
			switch verb {
			case "HSET":
				s[[2]any{key, args[0]}] = fmt.Sprint(args[1])
			case "ZADD":
				score, _ := reply{fmt.Sprint(args[0])}.score()
				s[[2]any{key, args[1]}] = formatScore(score)
			}
		}
	}
}

func TestRunsOfAnyLengthStoreWhatLiveBatchesWould(t *testing.T) {
	f := &Family{
		Kinds: map[string]Kind{"POINTS": {Original: true}, "LAPS": {LowestFirst: true}},
		Shown: func(text string) string { return text[:min(1, len(text))] },
		Tally: &Tally{Of: func(row string, boards []string) (string, string, bool) { return "POINTS:1", row, len(boards) > 0 }},
	}
	rapid.Check(t, func(t *rapid.T) {
		g, live := newGathering(f), diff{family: f, prefix: "7:", commands: map[target]command{}, tallies: map[string]int{}}
		got, want := stored{}, stored{}
		write := func() {
			for r := g.take("7:"); len(r) > 0; {
				var part run
				part, r = r.cut(rapid.IntRange(1, 9).Draw(t, "share"))
				got.apply(part)
			}
		}
		for i := range rapid.IntRange(0, 20).Draw(t, "subjects") {
			s := Subject{Member: fmt.Sprint("m", i), Row: rapid.StringMatching(`[ab]`).Draw(t, "row")}
			for _, board := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"POINTS:1", "LAPS:0:a", "LAPS:0:b"}), rapid.ID).Draw(t, "boards") {
				s.Places = append(s.Places, Place{board, rapid.Float64Range(-9, 9).Draw(t, "score")})
			}
			if rapid.Bool().Draw(t, "lapses") {
				s.Until = s.Until.AddDate(2026, 0, i)
			}
			g.add(s)
			live.move(filing{}, s)
			if rapid.Bool().Draw(t, "the run ends") {
				write()
			}
		}
		write()

		for field, count := range live.tallies {
			live.add("HSET", talliesKey, field, count)
		}
		for _, c := range live.commands {
			want.apply([]command{c})
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
