package release_test

import (
	"strings"
	"testing"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestWinsAndPodiumsOfTheFirstReleaseCountBeforeAndAfterTheTakeover(t *testing.T) {
	t.Parallel()
	node := apitest.StartRestored(t, apitest.Dump(t, "first"))
	conn := node.SQL()
	want := texts(t, conn, `
		WITH placings AS (
			SELECT (e ->> 'player')::bigint AS player, jsonb_array_length(race -> 'entries') AS field,
			       1 + (SELECT count(*) FROM jsonb_array_elements(race -> 'entries') AS o WHERE o -> 'position' < e -> 'position') AS place
			FROM races, jsonb_array_elements(race -> 'entries') AS e WHERE e ? 'change' AND e ? 'position'
		)
		SELECT concat_ws(' ', external_id, count(*) FILTER (WHERE place = 1), count(*) FILTER (WHERE place <= 3 AND place < field))
		FROM placings JOIN players ON id = player WHERE NOT deleted GROUP BY external_id`)
	if len(want) < 5 {
		t.Fatalf("the dump's pilots are %v", want)
	}
	compare := func(when string) {
		for _, line := range want {
			id, counts, _ := strings.Cut(line, " ")
			pilot := node.Must(`query($id: String) { account(externalId: $id) { pilot { winCount podiumCount } } }`, vars{"id": id}).Get("account.pilot")
			if got := pilot.Get("winCount").String() + " " + pilot.Get("podiumCount").String(); got != counts {
				t.Errorf("%s the takeover, %s has the wins and podiums %s, want %s", when, id, got, counts)
			}
		}
	}
	node.WantRatingsToFollow()
	compare("after")

	// This undoes the takeover, and holds the lock that it needs.
	_, err := conn.Exec(t.Context(), `SELECT pg_advisory_lock('race_log'::regclass::bigint); UPDATE race_log SET sheet = NULL; UPDATE players SET wins = 0, podiums = 0`)
	check(t, err)
	compare("before")
}
