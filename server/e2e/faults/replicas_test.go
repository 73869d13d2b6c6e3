package faults_test

import (
	"cmp"
	"regexp"
	"syscall"
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/e2e/internal/program"
)

// holder returns the shard that holds the boards.
func (r replicatedRedis) holder(t *testing.T) shard {
	for _, s := range r.shards {
		if s.primary.DBSize(t.Context()).Val() > 0 {
			return s
		}
	}
	t.Fatal("no primary holds the boards")
	return shard{}
}

// awaitReplicaReads waits until every node has had more reads of a replica end in some way.
func (l *load) awaitReplicaReads(t *testing.T, outcome string) {
	t.Helper()
	name := regexp.QuoteMeta(`pitboard_boards_replica_reads_total{outcome="` + outcome + `"}`)
	for _, n := range l.nodes {
		before, err := n.metric(t, name)
		check(t, err)
		program.Eventually(t, "a read that is "+outcome, func() error {
			now, err := n.metric(t, name)
			return cmp.Or(err, program.Holds(now > before))
		})
	}
}

// holdReplicaBack has a replica answer with a player who has hidden since, and then not answer at all.
func (r replicatedRedis) holdReplicaBack(t *testing.T, l *load) {
	s := r.holder(t)
	l.awaitReplicaReads(t, "served")

	check(t, s.replica.Do(t.Context(), "CLIENT", "PAUSE", time.Minute.Milliseconds(), "WRITE").Err())
	l.hideOne(t)
	l.awaitReplicaReads(t, "behind")
	l.awaitAudience(t, l.nodes[:]...)
	check(t, s.replica.ClientUnpause(t.Context()).Err())
	l.awaitReplicaReads(t, "served")

	s.replica.Signal(syscall.SIGSTOP)
	l.hideOne(t)
	l.awaitAudience(t, l.nodes[:]...)
	s.replica.Signal(syscall.SIGCONT)
	l.awaitReplicaReads(t, "served")
}

// failOver kills the primary that holds the boards while its replica is behind,
// so that the promoted copy still lists a player whom every subscriber has seen leave.
func (r replicatedRedis) failOver(t *testing.T, l *load) {
	s := r.holder(t)
	s.replica.Signal(syscall.SIGSTOP)
	check(t, s.primary.ClientKillByFilter(t.Context(), "TYPE", "replica").Err())
	l.hideOne(t)
	l.awaitAudience(t, l.nodes[:]...)
	s.primary.Kill(t)
	s.replica.Signal(syscall.SIGCONT)

	l.hideOne(t)
	l.awaitWrites(t)
	s.replica.await(t, "role:master", "INFO", "replication")
}
