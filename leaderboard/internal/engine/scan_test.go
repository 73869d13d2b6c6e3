package engine

import (
	"fmt"
	"maps"
	"testing"
	"time"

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
		Kinds: map[string]Kind{"POINTS": {}, "LAPS": {LowestFirst: true}},
		Unpack: func(_, packed string) map[string]float64 {
			if board, score := CutScore(packed); board != "" {
				return map[string]float64{board: score}
			}
			return map[string]float64{}
		},
		Tally: &Tally{Of: func(row, packed string) (string, string, bool) { return packed, row, packed != "" }},
	}
	rapid.Check(t, func(t *rapid.T) {
		now := time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)
		g, live := newRunBuilder(f, now), diff{family: f, now: now, prefix: "7:", commands: map[target]command{}, tallies: map[string]int{}}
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
				s.Standings = append(s.Standings, Standing{Board: board, Score: rapid.Float64Range(-9, 9).Draw(t, "score"), Packed: board == "POINTS:1"})
				if board == "POINTS:1" {
					s.Packed = string(AppendScore([]byte(board), s.Standings[len(s.Standings)-1].Score))
				}
			}
			if rapid.Bool().Draw(t, "lapses") {
				s.DueAt = s.DueAt.AddDate(2026, 0, i)
			}
			g.add(s)
			live.move(listing{}, s)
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
