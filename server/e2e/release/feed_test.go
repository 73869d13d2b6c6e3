package release_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// wantOldResultsInTheFeed sends results to a node of the release, and reads them from a new node's feed.
func wantOldResultsInTheFeed(t *testing.T, old, upgraded *apitest.Client) {
	t.Helper()
	var after any
	read := func() (lines []string) {
		for more := true; more; {
			page := upgraded.Must(`query($after: String) { feed(after: $after) {
				nodes { cursor kind race { id } roundId changes { sequence } } pageInfo { hasNextPage }
			} }`, vars{"after": after}).Get("feed")
			for _, item := range page.Get("nodes").List() {
				after = item.Get("cursor").String()
				lines = append(lines, fmt.Sprint(item.Get("kind"), item.Get("race.id"), item.Get("roundId"), item.Get("changes").Strings("sequence")))
			}
			more = page.Get("pageInfo.hasNextPage").Bool()
		}
		return lines
	}
	read()

	players := old.Register("Dee", "Eve")
	z, y, alone := apitest.Race(players...), apitest.Race(players...), apitest.Race(players...)
	z["id"], y["id"], alone["id"], alone["entries"].([]vars)[1]["player"] = "z", "y", "alone", nil
	old.Record(z, y)
	old.Record(alone)
	first, second := question("fed-1"), question("fed-2")
	first["marque"], second["marque"] = "aster", "aster"
	old.Must(upsertQuestions, vars{"questions": []vars{first, second}})
	round := func(id, question string) vars {
		return vars{"id": id, "player": players[0], "mode": "PRACTICE", "answers": []vars{{"question": question, "correct": true}}}
	}
	old.Must(recordRounds, vars{"rounds": []vars{round("z", "fed-1"), round("y", "fed-2")}})
	old.Must(recordRounds, vars{"rounds": []vars{round("seen", "fed-1")}})
	promoted := upgraded.Must(`{ highlights(first: 9) { nodes { player { pseudonym } race { id } } } }`, nil).Get("highlights.nodes").String()
	old.Must(erasePlayer, vars{"player": players[1]})

	want := []string{
		"PLAYER_CHANGED null null []", "RACE_FINISHED z null [1]", "RACE_FINISHED y null [2]", "RACE_FINISHED alone null []",
		"ROUND_CLOSED null z [3 4]", "ROUND_CLOSED null y [5 6]", "ROUND_CLOSED null seen []", "PLAYER_DELETED null null []",
	}
	if got := read(); !slices.Equal(got, want) {
		t.Errorf("the feed has %q, want %q", got, want)
	}
	if !strings.Contains(promoted, `{"player":{"pseudonym":"Eve"},"race":{"id":"z"}}`) {
		t.Errorf("the highlights lack a first grade: %s", promoted)
	}
}
