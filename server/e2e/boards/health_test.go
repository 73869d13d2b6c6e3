package boards_test

import (
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestHealthFollowsAnOutageOfRedis(t *testing.T) {
	l, r := startWithRedis(t)
	l.seed(ladder(2)...)
	await := func(what string, available, behind bool) {
		apitest.Eventually(t, what, func() bool {
			health := l.Must(`{ health { boardsAvailable boardLagSeconds } }`, nil).Get("health")
			return health.Get("boardsAvailable").Bool() == available && (health.Get("boardLagSeconds").Float() > 0) == behind
		})
	}
	await("all is well", true, false)
	r.stop()
	l.Record(apitest.Race(id(1), id(2)))
	await("the race waits", false, true)
	r.start()
	await("the boards have caught up", true, false)
}
