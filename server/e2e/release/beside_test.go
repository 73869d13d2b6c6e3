package release_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

// quickRules put a player on the boards after one race or one answer, and count an answer however fast it is.
const quickRules = `
license = { placement_races = 1, settled_deviation = 350 }
[quiz]
provisional_answers = 1
fair_play = { reaction_time = "0s", time_per_word = "0s" }
`

// newStores returns the settings for nodes over an empty database and Redis. The database comes first.
func newStores(t *testing.T) program.Env {
	return program.Env{
		"DATABASE_URL=" + apitest.NewDatabase(t), "REDIS_URL=" + apitest.NewRedis(t).URL(),
		"PITBOARD_SERVICE_KEY=" + apitest.ServiceKey, "PITBOARD_RATE_LIMIT=0",
	}
}

func TestANodeOfTheReleaseTakesResultsBesideANewOne(t *testing.T) {
	t.Parallel()
	rules := filepath.Join(t.TempDir(), "rules.toml")
	check(t, os.WriteFile(rules, []byte(quickRules), 0o600))
	env := newStores(t).With("PITBOARD_RULES=" + rules)
	released := env.StartReleased(t, "serve")
	old := apitest.Connect(t, released.URL)
	g := newGame(t, old)
	g.play(old, old)

	// The new node migrates while races keep arriving at the old one.
	migrating, migrated := context.WithCancel(t.Context())
	var racing errgroup.Group
	racing.Go(func() error {
		for pace := time.Tick(10 * time.Millisecond); migrating.Err() == nil; <-pace {
			if err := g.race(old); err != nil {
				return err
			}
		}
		return nil
	})
	upgraded := apitest.Connect(t, env.Start(t, "serve").URL)
	migrated()
	check(t, racing.Wait())

	playOnBoth := func() {
		g.play(old, upgraded)
		g.play(upgraded, old)
		g.wantCounted(old)
		g.wantCounted(upgraded)
		g.wantOnBoards(upgraded)
		env.Run(t, "check", "--url", upgraded.URL).Want(t, 0)
		env.LaunchReleased(t, "check", "--url", upgraded.URL).Wait(t).Want(t, 0)
	}
	playOnBoth()

	// So far the old node has written the boards. When it restarts, the new one takes that over.
	released.Signal(syscall.SIGTERM)
	released.Wait(t).Want(t, 0)
	g.play(upgraded, upgraded)
	g.wantOnBoards(upgraded)
	old = apitest.Connect(t, env.StartReleased(t, "serve").URL)
	playOnBoth()
	env.Run(t, "verify", "comet", "--url", upgraded.URL).Want(t, 0, fmt.Sprintf("Entries: %d.", g.races))

	// The old node stores a batch in the order of its ids, which is not the order of rating.
	var batch []vars
	for i, id := range []string{"c", "a", "d", "b"} {
		race := apitest.Race(g.players[i%3], g.players[(i+1)%3])
		race["id"], batch = id, append(batch, race)
	}
	old.Record(batch...)
	check(t, g.race(upgraded))
	old.Must(erasePlayer, vars{"player": g.players[1]})
	upgraded.WantRatingsToFollow()
	if moves := upgraded.Correct(apitest.VoidRaces, apitest.Correction("void", vars{"races": []string{"a", "turn-1"}})).Get("moveCount").Int(); moves != 2 {
		t.Errorf("voiding the old node's races moves %d players, want the two who are left", moves)
	}
	check(t, g.race(old))
	upgraded.WantRatingsToFollow()
	wantOldResultsInTheFeed(t, old, upgraded)
	wantAnExclusionToHold(t, old, upgraded)
}

func TestATournamentsBoardIsUnavailableWhileANodeOfTheReleaseProjects(t *testing.T) {
	t.Parallel()
	env := newStores(t)
	released := env.StartReleased(t, "serve")
	upgraded := apitest.Connect(t, env.Start(t, "serve").URL)
	upgraded.Must(`mutation { createTournament(input: {id: "cup", name: "Cup", startsAt: "2020-01-01T00:00:00Z", endsAt: "2100-01-01T00:00:00Z", points: [3, 1]}) { __typename } }`, nil)
	race := apitest.Race(upgraded.Register("Ada", "Bea")...)
	race["tournament"] = "cup"
	upgraded.Record(race)

	const read = `{ board(board: {kind: TOURNAMENT, tournament: "cup"}) { size } }`
	env.Run(t, "check", "--url", upgraded.URL).Want(t, 0)
	r := upgraded.Do(read, nil)
	if r.Code() != "UNAVAILABLE" {
		t.Fatalf("got %v and %+v, want UNAVAILABLE", r.Data, r.Errors)
	}
	released.Signal(syscall.SIGTERM)
	apitest.Eventually(t, "the board answers", func() bool { r = upgraded.Do(read, nil); return r.Code() != "UNAVAILABLE" })
	if size := r.Data.Get("board.size").Int(); size != 2 {
		t.Errorf("the board has %d pilots, want 2; errors: %+v", size, r.Errors)
	}
}

// game is three players who all take part in every race and every turn of the quiz, and counts what was acknowledged.
type game struct {
	t               *testing.T
	players, tokens []string
	races, turns    int
}

func newGame(t *testing.T, c *apitest.Client) *game {
	g := &game{t: t, players: c.Register("Ada", "Bea", "Cyd")}
	for _, player := range g.players {
		g.tokens = append(g.tokens, c.SignIn(player).Token)
	}
	c.Must(`mutation { registerCreatures(creatures: [{id: "comet"}]) { creatures { id } } }`, nil)
	return g
}

// race may run outside the test's goroutine.
func (g *game) race(c *apitest.Client) error {
	race := apitest.Race(g.players...)
	race["entries"].([]vars)[0]["creature"] = "comet"
	if r := c.Do(apitest.RecordRaces, vars{"races": []vars{race}}); !r.OK() {
		return fmt.Errorf("a race was not taken: %+v", r.Errors)
	}
	g.races++
	return nil
}

// play takes a turn, in which one node goes on with what the other has begun. It leaves one player hidden.
func (g *game) play(first, second *apitest.Client) {
	g.turns++
	id := fmt.Sprint("turn-", g.turns)
	check(g.t, g.race(first))
	first.Must(openRace, vars{"input": vars{"id": id, "entries": []vars{{"player": g.players[0], "creature": "comet"}, {"player": g.players[1]}, {"player": g.players[2]}}}})
	second.Must(`mutation($id: ID!) { finishRace(input: {id: $id, results: [{position: 3}, {position: 2}, {position: 1}]}) { race { id } } }`, vars{"id": id})
	g.races++

	first.Must(upsertQuestions, vars{"questions": []vars{question(id + "-recorded"), question(id + "-played")}})
	for i, player := range g.players {
		recorded := vars{"rounds": []vars{{"id": id + player, "player": player, "mode": "PRACTICE", "answers": []vars{{"question": id + "-recorded", "correct": i > 0}}}}}
		first.Must(recordRounds, recorded)
		second.Must(recordRounds, recorded) // A repeat, which must count once.

		// A practice round begins with the one question that the player has not seen.
		here, there := first.As(g.tokens[i]), second.As(g.tokens[i])
		round := here.Must(startRound, vars{"input": vars{"mode": "PRACTICE"}}).Get("startRound.round.id").String()
		there.Must(nextQuestion, vars{"round": round})
		here.Must(answerQuestion, vars{"input": vars{"round": round, "number": 1, "option": 0}})
		there.Must(closeRound, vars{"round": round})
		here.Must(setHidden, vars{"hidden": i == g.hidden()})
	}
}

func (g *game) hidden() int { return g.turns % len(g.players) }

func (g *game) wantCounted(c *apitest.Client) {
	for _, token := range g.tokens {
		me := c.As(token).Must(`{ me { pilot { raceCount } quiz { answerCount } } }`, nil).Get("me")
		if races, answers := me.Get("pilot.raceCount").Int(), me.Get("quiz.answerCount").Int(); races != g.races || answers != 2*g.turns {
			g.t.Fatalf("a player has %d races and %d answers, want %d and %d", races, answers, g.races, 2*g.turns)
		}
	}
}

func (g *game) wantOnBoards(c *apitest.Client) {
	want := slices.Delete(slices.Clone(g.players), g.hidden(), g.hidden()+1)
	slices.Sort(want)
	for _, kind := range []string{"PILOTS", "QUIZ"} {
		program.Eventually(g.t, "the board "+kind, func() error {
			r := c.Do(`query($kind: BoardKind!) { board(board: {kind: $kind}) { entries(first: 9) { nodes { playerId } } } }`, vars{"kind": kind})
			if got := r.Data.Get("board.entries.nodes").Strings("playerId"); !slices.Equal(slices.Sorted(slices.Values(got)), want) {
				return fmt.Errorf("it lists %v, want %v; errors: %+v", got, want, r.Errors)
			}
			return nil
		})
	}
}
