package leaderboard

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain"
)

func TestACursorFitsItsOwnBoardAndPeriodAlone(t *testing.T) {
	board := domain.Board{Kind: domain.BoardPilots, Period: 3}
	others := []domain.Board{
		{Kind: domain.BoardPilots, Period: 4},
		{Kind: domain.BoardPilots, Period: 3, Filter: domain.ByCountry, Value: "FR"},
		domain.QuizBoard(),
	}
	rapid.Check(t, func(t *rapid.T) {
		want := cursor{rapid.Float64().Draw(t, "score"), domain.PlayerID(rapid.Int64Min(1).Draw(t, "player"))}
		text := want.format(board)
		if got, err := parseCursor(board, text); err != nil || got != want {
			t.Fatalf("got %v, %v; want %v", got, err, want)
		}
		for _, other := range others {
			if _, err := parseCursor(other, text); domain.CodeOf(err) != domain.CodeBadInput {
				t.Fatalf("on %s: got %v, want bad input", other.Key(), err)
			}
		}
	})
}

func FuzzParseCursor(f *testing.F) {
	board := domain.QuizBoard()
	for _, score := range []float64{1500, -0.25, 0, math.Inf(1), math.NaN()} {
		f.Add(cursor{score, 7}.format(board))
	}
	f.Add("")
	f.Add("not a cursor\n")

	f.Fuzz(func(t *testing.T, text string) {
		c, err := parseCursor(board, text)
		if err != nil {
			if domain.CodeOf(err) != domain.CodeBadInput {
				t.Fatalf("got %v, want bad input", err)
			}
			return
		}
		if back, _ := (reply{formatScore(c.score)}).score(); back != c.score || c.format(board) != text {
			t.Fatalf("%q was taken for %v", text, c)
		}
	})
}
