package boards_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

func (r *ownRedis) usedMemory() int {
	r.t.Helper()
	used, err := strconv.Atoi(r.InfoMap(r.t.Context(), "memory").Item("Memory", "used_memory"))
	if err != nil {
		r.t.Fatal(err)
	}
	return used
}

// addBallast makes a generation, given by the prefix of its keys, take more memory.
func (r *ownRedis) addBallast(generation string, bytes int) {
	r.t.Helper()
	r.do("SETRANGE", generation+"ballast", bytes, "x")
}

const megabyte = 1 << 20

func TestBoardsAreUnavailableWhileRedisTakesNoWrites(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	generation := r.live()
	s := l.follow(pilots, `entries { nodes { score } }`)
	s.Next()

	for _, setting := range []string{"maxmemory", "min-replicas-to-write"} {
		r.do("CONFIG", "SET", setting, 1)
		l.becomesUnavailable()
		l.Record(apitest.Race(id(2), id(1)))
		r.do("CONFIG", "SET", setting, 0)
		equal(t, "the leader's score after "+setting, s.Next().Get("board.entries.nodes.0.score").Float(), l.profile(2, `pilot { rating }`).Get("pilot.rating").Float())
	}
	l.agrees(2)
	equal(t, "the generation, which needed no rebuild", r.live(), generation)
}

func TestARebuildWithoutRoomForTwoCopiesReplacesTheOldOne(t *testing.T) {
	const size = 6000
	l, r := startWithRedis(t)
	empty := r.usedMemory()
	players := make([]player, size)
	for i := range players {
		players[i] = player{n: i + 1, rating: 1500, country: "FR", club: "Bleue"}
	}
	l.seed(players...)
	used := r.usedMemory()
	r.do("CONFIG", "SET", "maxmemory", used+(used-empty)/2)

	equal(t, "the players rebuilt", l.rebuild(), size)
	r.do("CONFIG", "SET", "maxmemory", 0)
	l.agrees(size)
	if r.InfoMap(t.Context(), "errorstats").Item("Errorstats", "errorstat_OOM") == "" {
		t.Error("Redis was never full")
	}
}

func TestANodeRecoversARedisThatARebuildLeftFull(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	state := r.state()
	abandoned := state[:len(state)-len("state")] + "7:"

	// When freeing the half-built generation is not enough, the live one goes too.
	for _, heavy := range []func() string{func() string { return abandoned }, r.live} {
		l.Stop()
		limit := r.usedMemory() + 4*megabyte
		r.do("HSET", state, "building", 7)
		r.addBallast(heavy(), 8*megabyte)
		r.do("CONFIG", "SET", "maxmemory", limit)

		l = l.on(l.Restart())
		l.agrees(2)
		apitest.Eventually(t, "the ballast is freed", func() bool { return r.usedMemory() < limit && r.HGet(t.Context(), state, "building").Val() == "0" })
	}
}

func TestARebuildWithoutRoomForOneCopyWaitsAndThenCatchesUp(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(3)...)
	state := r.state()
	r.do("CONFIG", "SET", "maxmemory", 1)
	r.do("FLUSHALL")

	var building string
	apitest.Eventually(t, "a rebuild has begun", func() bool {
		building = r.HGet(t.Context(), state, "building").Val()
		return building != ""
	})
	apitest.Eventually(t, "Redis has refused the pilots", func() bool {
		return !strings.Contains(r.InfoMap(t.Context(), "commandstats").Item("Commandstats", "cmdstat_hset"), "rejected_calls=0")
	})
	l.becomesUnavailable()

	// The scan has read the pilots as they were before these two changes.
	l.setHidden(1, true)
	l.write(player{n: 3, rating: 1600, grade: racing.C4})
	s := l.follow(pilots, top)
	r.do("CONFIG", "SET", "maxmemory", 0)
	l.next(s, "1 P003, 2 P002")
	l.agrees(2)
	equal(t, "the live generation", r.HGet(t.Context(), state, "live").Val(), building)
}
