package faults_test

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/e2e/internal/program"
	"github.com/pitboard/pitboard/server/internal/apitest"
	"github.com/pitboard/pitboard/server/internal/client"
)

// lateness is how long ago some of the races finished.
const lateness = 500 * time.Millisecond

// pace returns the pause between two requests of one client.
func pace() time.Duration {
	if *long {
		return 50 * time.Millisecond
	}
	return 150 * time.Millisecond
}

// A load is the clients of a league during one fault.
type load struct {
	*league

	writers   crew
	audience  crew
	viewers   []*viewer
	followers []*follower
	// sprints holds the ids of the short tournaments. It is read once the writers have stopped.
	sprints []string

	races, rounds, refusedWrites atomic.Int64
}

// A crew is some goroutines that are stopped together.
type crew struct {
	ctx    context.Context
	cancel context.CancelFunc
	wg     sync.WaitGroup
}

// repeat calls turn at a steady pace until the crew is stopped.
func (c *crew) repeat(turn func()) {
	c.wg.Go(func() {
		for c.ctx.Err() == nil {
			turn()
			time.Sleep(pace())
		}
	})
}

func (c *crew) stop() {
	c.cancel()
	c.wg.Wait()
}

// withstand runs one fault under load, and then every check.
func (l *league) withstand(t *testing.T, harm func(*testing.T, *load)) {
	load := &load{league: l}
	for _, c := range []*crew{&load.writers, &load.audience} {
		c.ctx, c.cancel = context.WithCancel(t.Context())
		t.Cleanup(c.stop)
	}
	load.startAudience(t)
	load.startWriters(t)
	load.awaitWrites(t)
	load.awaitAudience(t, l.nodes[:]...)

	harm(t, load)

	load.awaitAudience(t, l.nodes[:]...)
	load.awaitWrites(t)
	load.writers.stop()
	load.checkRatings(t)
	load.checkResultsCountOnce(t)
	load.checkBoards(t)
	load.checkRaceDay(t)
	load.checkFollowers(t)
	load.checkFeed(t)
	load.checkSprints(t)
	load.checkWebhook(t)
	db := apitest.OpenSQL(t, l.postgres.URL())
	program.Eventually(t, "Redis to list the hides", func() error {
		return program.Holds(numberFrom(t, db, `SELECT count(*) FROM withdrawals WHERE turn IS NULL`) == 0)
	})
	load.audience.stop()
	load.checkGoroutines(t)
}

func (l *load) startWriters(t *testing.T) {
	l.writers.repeat(func() { l.race(t) })
	l.writers.repeat(func() { l.sprint(t) })
	l.writers.repeat(func() { l.playQuiz(t) })
}

// write sends a mutation to one node after another until it is acknowledged, as a game server
// would. It goes on past the writers' stop, so that no write's fate is unknown to the ledger.
func (l *load) write(t *testing.T, key, mutation string, variables vars, out any) (acknowledged bool) {
	deadline := time.Now().Add(2 * time.Minute)
	for i := rand.IntN(len(l.nodes)); t.Context().Err() == nil; i++ {
		n := l.nodes[i%len(l.nodes)]
		if n.paused.Load() {
			continue
		}
		err := n.do(t.Context(), key, mutation, variables, out)
		if err == nil {
			return true
		}
		if domain.CodeOf(err) != domain.CodeUnavailable || time.Now().After(deadline) {
			t.Errorf("%s: %s: %v", mutation, domain.CodeOf(err), err)
			break
		}
		l.refusedWrites.Add(1)
		time.Sleep(pace())
	}
	return false
}

func (l *load) anyField() (field []string) {
	for _, i := range rand.Perm(len(l.regulars))[:fieldSize] {
		field = append(field, l.regulars[i])
	}
	return field
}

func (l *load) race(t *testing.T) {
	race := l.newRace(l.anyField())
	if rand.IntN(4) == 0 {
		race.FinishedAt = new(time.Now().Add(-lateness))
	}
	l.record(t, race)
}

func (l *load) record(t *testing.T, race client.RecordRaceInput) {
	if l.write(t, serviceKey, `mutation($race: RecordRaceInput!) { recordRaces(races: [$race]) { __typename } }`, vars{"race": race}, nil) {
		l.ledger.addRaces(race)
		l.races.Add(1)
	}
}

// playQuiz has a player answer new questions, since only a fact's first showing counts.
func (l *load) playQuiz(t *testing.T) {
	questions := l.newQuestions(3)
	round := l.newRound(l.quizzers()[rand.IntN(quizzerCount)], questions)
	if l.write(t, serviceKey, `mutation($q: [QuestionInput!]!) { upsertQuestions(questions: $q) { __typename } }`, vars{"q": questions}, nil) &&
		l.write(t, serviceKey, `mutation($r: [RecordRoundInput!]!) { recordRounds(rounds: $r) { __typename } }`, vars{"r": []client.RecordRoundInput{round}}, nil) {
		l.ledger.addRound(round)
		l.rounds.Add(1)
	}
}

func (l *load) hideOne(t *testing.T) {
	for _, player := range l.leavers {
		if _, sent := l.ledger.hiding(player); sent {
			continue
		}
		l.ledger.hide(player, time.Time{})
		var issued struct{ IssueToken struct{ Token string } }
		if !l.write(t, serviceKey, `mutation($p: ID!) { issueToken(player: $p) { token } }`, vars{"p": player}, &issued) ||
			!l.write(t, issued.IssueToken.Token, `mutation { setHidden(hidden: true) { __typename } }`, nil, nil) {
			t.FailNow()
		}
		l.ledger.hide(player, time.Now())
		return
	}
	t.Fatal("no player is left to hide")
}

// awaitWrites waits until more races and rounds have been acknowledged.
func (l *load) awaitWrites(t *testing.T) {
	t.Helper()
	more := int64(2)
	if *long {
		more = 20
	}
	races, rounds := l.races.Load()+more, l.rounds.Load()+more
	program.Eventually(t, "writes to go on", func() error {
		return program.Holds(t.Failed() || l.races.Load() >= races && l.rounds.Load() >= rounds)
	})
}

// awaitOutage waits until every node refuses to read a board.
func (l *load) awaitOutage(t *testing.T) {
	for _, n := range l.nodes {
		program.Eventually(t, "the boards to be unavailable", func() error { return n.want(t, available, 0) })
	}
}
