package leaderboard

import (
	"maps"
	"testing"

	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain/board"
	"github.com/pitboard/pitboard/domain/quiz"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/leaderboard/internal/engine"
)

func TestARowGivesBackItsTextsAndItsPackedBoards(t *testing.T) {
	row := board.Row{Pseudonym: "Ada", Country: "FR", Club: "Les BLEUS", EarnedGrade: racing.C3, Tier: quiz.Pro}
	stored := formatRow(row)
	if got := parseRow(stored); got != row {
		t.Errorf("got %+v, want %+v", got, row)
	}
	standings, packed := pack([]board.Standing{
		{Board: board.Board{Kind: board.Pilots, Period: 300}, Score: 1500.5},
		{Board: board.Board{Kind: board.Pilots, Period: 300, Filter: board.ByDivision, Value: "IV"}, Score: 1500.5},
		{Board: board.Board{Kind: board.Pilots, Period: 300, Filter: board.ByClub, Value: "les bleus"}, Score: 1500.5},
		{Board: board.OfTournament("tournament:cup", "")},
		{Board: board.OfMarque("saab"), Score: 1200},
		{Board: board.Board{Kind: board.Quiz, Filter: board.ByCountry, Value: "FR"}},
		{Board: board.Board{Kind: board.MonthlyGain, Period: 202607}, Score: -3},
	})
	want := map[string]float64{
		"PILOTS:300": 1500.5, "PILOTS:300:division:IV": 1500.5, "PILOTS:300:club:les bleus": 1500.5,
		"QUIZ:0:marque:saab": 1200, "QUIZ:0:country:FR": 0, "QUIZ_MONTHLY_GAIN:202607": -3,
	}
	if _, last := engine.CutScore(packed); last != 1500.5 {
		t.Errorf("the row ends with %v, and not with the pilot's rating", last)
	}
	if got := unpackScores(stored, packed); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, s := range standings {
		if _, packs := want[s.Board]; s.Packed != packs {
			t.Errorf("%s has Packed %t", s.Board, s.Packed)
		}
	}
}

func TestADamagedRowCausesNoPanic(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.SliceOf(rapid.Byte())
		unpackScores(string(text.Draw(t, "row")), string(text.Draw(t, "packed")))
	})
}
