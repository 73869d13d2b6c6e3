package release_test

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestCreaturesBoardsAreExactBesideANodeOfTheRelease(t *testing.T) {
	t.Parallel()
	env := newStores(t)
	old := apitest.Connect(t, env.StartReleased(t, "serve").URL)
	pilots := old.Register("Ada", "Bea")
	old.Must(`mutation { registerCreatures(creatures: [{id: "ash"}, {id: "birch"}]) { __typename } }`, nil)
	// The faster of the two wins, and equal times are a dead heat.
	race := func(track string, ash, birch int) vars {
		race := apitest.Race(pilots...)
		race["track"] = track
		for i, entry := range race["entries"].([]vars) {
			entry["creature"], entry["timeMs"] = []string{"ash", "birch"}[i], []int{ash, birch}[i]
			entry["position"] = entry["timeMs"]
		}
		return race
	}
	unrated, lastSeason := race("Marsh", 1, 2), race("Marsh", 5, 4)
	unrated["entries"].([]vars)[1], lastSeason["finishedAt"] = vars{"position": 2}, time.Now().AddDate(0, 0, -8)
	old.Record(lastSeason, race("Côte", 600, 700))
	old.Record(race("CÔTE", 650, 650), unrated)

	current := env.Start(t, "serve")
	upgraded := apitest.Connect(t, current.URL)
	const read = `{ times: creatureBoard(board: {kind: TRACK_TIMES, track: "côte"}) { entries { nodes { creatureId score } } }
		wins: creatureBoard(board: {kind: WINS}) { entries { nodes { creatureId score } } } tracks { nodes { name } }
		creature(id: "birch") { record { bestTimes { nodes { track } } } } }`
	wantBoards := func(want string) {
		t.Helper()
		// A check first waits for the projector, so the first answer after it must be exact.
		env.Run(t, "check", "--url", upgraded.URL).Want(t, 0)
		var r apitest.Response
		apitest.Eventually(t, "the boards answer", func() bool { r = upgraded.Do(read, nil); return r.Code() != "UNAVAILABLE" })
		times, wins := r.Data.Get("times.entries.nodes"), r.Data.Get("wins.entries.nodes")
		got := fmt.Sprint(times.Strings("creatureId"), times.Strings("score"), wins.Strings("creatureId"), wins.Strings("score"),
			r.Data.Get("tracks.nodes").Strings("name"), r.Data.Get("creature.record.bestTimes.nodes").Strings("track"))
		if got != want {
			t.Fatalf("got %s, want %s; errors: %+v", got, want, r.Errors)
		}
	}
	wantBoards("[ash birch] [600 650] [ash birch] [2 1] [Côte Marsh] [CÔTE Marsh]")

	old.Record(race("côte ", 900, 500), race("Côte", 800, 700))
	old.Must(openRace, vars{"input": vars{"id": "live", "track": "CÔTE", "entries": []vars{{"player": pilots[0], "creature": "ash"}, {"player": pilots[1], "creature": "birch"}}}})
	old.Must(`mutation { finishRace(input: {id: "live", results: [{position: 2, timeMs: 550}, {position: 1, timeMs: 540}]}) { __typename } }`, nil)
	conn, err := pgx.Connect(t.Context(), strings.TrimPrefix(env[0], "DATABASE_URL="))
	check(t, err)
	defer conn.Close(context.Background())
	apitest.Eventually(t, "the new spelling has its key", func() bool { return len(texts(t, conn, `SELECT spelling FROM track_spellings WHERE guessed`)) == 0 })
	wantBoards("[birch ash] [500 550] [birch ash] [4 2] [Côte Marsh] [côte  Marsh]")

	// With no new node running, the creatures wait in an outbox that the old projector does not read.
	current.Signal(syscall.SIGTERM)
	current.Wait(t).Want(t, 0)
	old.Record(race("Côte", 400, 600))
	old.Must(`{ checkBoards { players } }`, nil)
	upgraded = apitest.Connect(t, env.Start(t, "serve").URL)
	wantBoards("[ash birch] [400 500] [birch ash] [4 3] [Côte Marsh] [côte  Marsh]")
}
