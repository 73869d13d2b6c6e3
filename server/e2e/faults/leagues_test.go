package faults_test

import (
	"strings"
	"testing"

	"github.com/pitboard/pitboard/leaderboard"
	"github.com/pitboard/pitboard/server/e2e/internal/program"
)

// A cluster counts subscribers, and scans keys, one member at a time.
func TestALeagueInAClusterIsSeenAndFreed(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t)
	l := newLeague(t, cluster.settings)
	var id string
	check(t, openSQL(t, l.postgres).QueryRow(t.Context(), `SELECT id FROM league`).Scan(&id))
	leagues := leaderboard.Leagues{Mode: "cluster"}
	for _, setting := range cluster.settings {
		if address, ok := strings.CutPrefix(setting, "REDIS_URL="); ok {
			leagues.URL = address
		}
	}
	for range 10 {
		if served, err := leagues.Served(t.Context(), id); !served {
			t.Fatalf("the nodes are not seen: %v", err)
		}
	}

	losses := func() int {
		return strings.Count(l.nodes[0].server().Output()+l.nodes[1].server().Output(), "reason=lost")
	}
	before := losses()
	check(t, leagues.Free(t.Context(), id))
	program.Eventually(t, "the nodes to find their keys gone", func() error {
		return program.Holds(losses() > before)
	})
}
