package engine

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/redis/go-redis/v9"
)

func TestReplicasAreUsedOnlySoonAfterAGoodPollAndNotSoonAfterAFailure(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := replicas{client: new(redis.Client)}
		want := func(when string, usable bool) {
			t.Helper()
			if r.usable() != usable {
				t.Errorf("%s: usable is %v, want %v", when, !usable, usable)
			}
		}
		poll := func() { r.checkedAt.Store(new(time.Now())) }

		want("before any poll", false)
		poll()
		time.Sleep(monitorInterval)
		want("when the next poll is due", true)
		time.Sleep(hideDeadline - monitorInterval)
		want("when a silent primary may have kept a hide back", false)

		r.failedAt.Store(new(time.Now()))
		poll()
		want("after a failure", false)
		time.Sleep(replicaRest)
		poll()
		want("after a rest", true)
	})
}
