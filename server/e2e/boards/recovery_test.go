package boards_test

import (
	"bufio"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

// becomesUnavailable waits until the node itself knows, and not just one read.
func (l *league) becomesUnavailable() {
	l.t.Helper()
	// Asking for no players makes no call to Redis, so only the node's own verdict can fail it.
	apitest.Eventually(l.t, "the boards are unavailable", func() bool { return l.try(pilots, `among(players: []) { rank }`).Code() == "UNAVAILABLE" })
	equal(l.t, "the board", l.try(pilots, top).Code(), "UNAVAILABLE")
}

func TestAnEmptiedRedisIsUnavailableUntilItIsWhole(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	s := l.follow(pilots, top)
	l.next(s, "1 P001, 2 P002")

	release := l.holdProjector()
	r.do("FLUSHALL")
	for _, selection := range []string{`size`, top, `entry(player: "x") { rank }`, `among(players: ["x"]) { rank }`, `distribution { count }`} {
		equal(t, selection, l.try(pilots, selection).Code(), "UNAVAILABLE")
	}
	equal(t, "the profile", l.profile(1, `pilot { rank grade }`).Get("pilot").String(), `{"grade":"C2","rank":null}`)
	l.Record(apitest.Race(id(2), id(1)))

	release()
	l.next(s, "1 P002, 2 P001")
	l.agrees(2)
}

func TestRedisCanBeEmptiedWhileResultsArrive(t *testing.T) {
	// More players than a scan reads at a time.
	const size = 1200
	l, r := startWithRedis(t)
	l.seed(ladder(size)...)
	stop := l.keepRacing(size)

	for range 3 {
		r.do("FLUSHALL")
		apitest.Eventually(t, "the board is back", func() bool {
			got := l.try(pilots, `size`)
			if got.OK() {
				equal(t, "the size", got.Data.Get("board.size").Int(), size)
			}
			return got.OK()
		})
	}
	stop()
	l.agrees(size)
}

func TestARestoredSnapshotIsNeverServed(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(3)...)
	r.do("SAVE")
	l.setHidden(1, true)
	l.shows(pilots, "1 P002, 2 P003")
	s := l.follow(pilots, top)
	l.next(s, "1 P002, 2 P003")

	// With no projector to notice, only the readers' own guard stands in the way.
	release := l.holdProjector()
	r.stop()
	r.start()
	equal(t, "pilots in the snapshot", r.ZCard(t.Context(), r.live()+"PILOTS:1").Val(), 3)
	equal(t, "the restored board", l.try(pilots, top).Code(), "UNAVAILABLE")
	l.Record(apitest.Race(id(3), id(2)))

	release()
	l.next(s, "1 P003, 2 P002")
	l.agrees(2)
}

func TestANodeThatStartsOnARestoredSnapshotDoesNotServeIt(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	r.do("SAVE")
	l.setHidden(1, true)
	l.drain()
	l.Stop()
	r.stop()
	r.start()

	equal(t, "the first board", listing(l.on(l.Restart()).read(pilots, top)), "1 P002")
}

func TestADatabaseRestoredFromABackupReplacesTheNewerCopy(t *testing.T) {
	l := start(t)
	l.seed(ladder(2)...)
	l.Stop()
	l.exec(`DELETE FROM players WHERE id = 1; UPDATE projectors SET batch = batch - 1 WHERE family = 'players'`)

	l.on(l.Restart()).shows(pilots, "1 P002")
}

func TestASubscriptionOutlivesARestartOfRedis(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	board := l.follow(pilots, top)
	ratings := l.Anonymous().Subscribe(`subscription($id: ID!) { ratingChanged(player: $id, after: 0) { sequence } }`, vars{"id": id(2)})
	l.next(board, "1 P001, 2 P002")

	r.stop()
	l.becomesUnavailable()
	l.Record(apitest.Race(id(2), id(1)))
	r.start()

	l.next(board, "1 P002, 2 P001")
	equal(t, "the rating change", ratings.Next().Get("ratingChanged.sequence").Int(), 1)
	l.setHidden(2, true)
	l.next(board, "1 P001")
}

func TestAfterAnOutageTheFirstBoardHoldsTheResultsRecordedDuringIt(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	release := l.holdProjector()
	r.do("SAVE")
	r.stop()
	l.becomesUnavailable()
	l.Record(apitest.Race(id(2), id(1)))
	s := l.follow(pilots, top)

	r.start()
	apitest.Eventually(t, "the node has seen a few times that the copy is intact", func() bool {
		var calls int
		_, err := fmt.Sscanf(r.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_hmget"), "calls=%d", &calls)
		return err == nil && calls >= 6
	})
	release()
	l.next(s, "1 P002, 2 P001")
}

func TestANodeStartsAndTakesWritesWhileRedisIsDown(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	l.Stop()
	r.stop()
	cfg := l.Config
	cfg.Addr = strings.TrimPrefix(l.URL, "http://")
	node, err := server.Start(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	l.Server = node // The league's own clean-up stops it.

	l.Record(apitest.Race(id(2), id(1)))
	s := l.follow(pilots, top)
	r.start()
	l.next(s, "1 P002, 2 P001")
	l.setHidden(2, true)
	l.next(s, "1 P001")
}

func TestAnOlderBatchThatArrivesLateIsRefused(t *testing.T) {
	r := &ownRedis{t: t}
	var link *slowLink
	l := start(t, func(cfg *server.Config) {
		r.open()
		link = newSlowLink(t, r)
		cfg.RedisURL = link.url
	})
	l.seed(player{n: 1, rating: 1500}, player{n: 2, rating: 1550})

	link.armed.Store(true)
	l.write(player{n: 1, rating: 1400})
	older := <-link.held
	l.seed(player{n: 1, rating: 1600})

	conn, err := r.dial()
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	if _, err := conn.Write(older); err != nil {
		t.Fatal(err)
	}
	answer, _ := bufio.NewReader(conn).ReadString('\n')
	equal(t, "Redis's answer", answer, ":0\r\n")
	l.shows(pilots, "1 P001, 2 P002")
	l.agrees(2)
}

func TestBoardsStopRatherThanKeepShowingAPlayerWhoHid(t *testing.T) {
	l := start(t)
	l.seed(ladder(2)...)
	release := l.holdProjector()

	l.setHidden(1, true)
	l.becomesUnavailable()
	s := l.follow(pilots, top)
	release()
	l.next(s, "1 P002")
}

func TestAnotherNodeProjectsWhenTheFirstStops(t *testing.T) {
	first, r := startWithRedis(t)
	first.seed(ladder(2)...)
	second := first.on(first.Another())
	generation := r.live()

	first.Stop()
	second.Record(apitest.Race(id(2), id(1)))
	second.shows(pilots, "1 P002, 2 P001")
	equal(t, "the generation, which needed no rebuild", r.live(), generation)
}

func TestARebuildServesThroughoutAndLeavesOneGeneration(t *testing.T) {
	const size = 600
	first, r := startWithRedis(t)
	first.seed(ladder(size)...)
	second := first.on(first.Another())
	former := r.live()
	s := second.follow(pilots, `size`)
	equal(t, "the size", s.Next().Get("board.size").Int(), size)

	stop := first.keepRacing(size)
	equal(t, "the players rebuilt", second.rebuild(), size)
	stop()

	first.setHidden(1, true)
	equal(t, "the only other size sent", s.Next().Get("board.size").Int(), size-1)
	second.agrees(size - 1)
	apitest.Eventually(t, "the former generation is gone", func() bool { return len(r.keys(former+"*")) == 0 })
}

func TestOtherRulesRebuildTheBoards(t *testing.T) {
	l := start(t)
	l.seed(ladder(2)...)

	stricter := l.on(l.Restart(apitest.Rules(func(r *domain.Rules) { r.Racing.License.SettledDeviation = 59 })))
	stricter.shows(pilots, "")
	stricter.on(stricter.Restart(apitest.Rules(func(*domain.Rules) {}))).shows(pilots, "1 P001, 2 P002")
}

func TestACopyInAnotherFormatIsNeverServedAndIsSweptAway(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	for _, change := range [][]any{{"HDEL", r.state(), "format"}, {"HSET", r.state(), "format", "another"}} {
		release, former := l.holdProjector(), r.live()
		r.do("ZADD", former+"unknown", 1, member(1))
		r.do(change...)
		equal(t, "the next read", l.try(pilots, `around(player: "`+id(1)+`") { rank }`).Code(), "UNAVAILABLE")
		l.becomesUnavailable()

		release()
		l.shows(pilots, "1 P001, 2 P002")
		apitest.Eventually(t, "the former keys are gone", func() bool { return len(r.keys(former+"*")) == 0 })
	}
	l.agrees(2)
}

func TestEndedBoardsAndTheirPlayersAreFreed(t *testing.T) {
	l, r := startWithRedis(t)
	l.Clock.Set(seasonEnd.Add(-time.Hour))
	l.seed(player{n: 1, rating: 1500, club: "Bleue"})

	l.Clock.Set(seasonEnd.Add(time.Hour))
	apitest.Eventually(t, "the season's boards are gone", func() bool { return len(r.keys("*PILOTS*")) == 0 })
	l.Clock.Advance(56 * apitest.Day)
	apitest.Eventually(t, "only each family's state and horizon are left, with the two keys that name the league's heir", func() bool {
		return len(r.keys("*")) == 6
	})
}
