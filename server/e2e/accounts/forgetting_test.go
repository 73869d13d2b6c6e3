package accounts_test

import (
	"bytes"
	"fmt"
	"regexp"
	"testing"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/apitest"
)

func TestNothingStoredTiesADeletedPlayerToTheirRaces(t *testing.T) {
	t.Parallel()
	n := apitest.Start(t, apitest.Rules(apitest.SettleAtOnce))
	p := n.Register("Gone", "Ada", "Bea")
	first, open := apitest.Race(p...), apitest.Vars{"id": "open", "entries": []apitest.Vars{{"player": p[0]}, {"player": p[1]}}}
	const openRace = `mutation($input: OpenRaceInput!) { openRace(input: $input) { race { id } } }`
	n.Record(first)
	n.Clock.Advance(56 * apitest.Day)
	n.Record(apitest.Race(p[1], p[0]))
	n.Must(openRace, apitest.Vars{"input": open})
	strike := apitest.Vars{"correction": apitest.Vars{"id": "strike", "reason": "player " + p[0] + " cheated"}, "player": p[0], "since": n.Clock.Now()}
	n.Correct(apitest.StrikePlayer, strike)
	n.Correct(apitest.StrikePlayer, apitest.Correction("too much", apitest.Vars{"player": p[0]}))
	n.Correct(apitest.RevertCorrection, apitest.Vars{"correction": apitest.Vars{"id": "less", "reason": "appeal of " + p[0]}, "reverts": "too much"})

	n.Must(`mutation($id: ID!) { erasePlayer(player: $id) { deletedId } }`, apitest.Vars{"id": p[0]})
	late := apitest.Race(p...)
	n.Record(first, late, late)
	n.Must(openRace, apitest.Vars{"input": open})

	id, _ := domain.ParsePlayerID(p[0])
	naming := regexp.MustCompile(fmt.Sprintf(`(?m)^.*(%d|%s).*$`, int64(id), p[0]))
	apitest.Eventually(t, "only the bare account, and the feed's, the log's and the withdrawals' word of its deletion, name the player", func() bool {
		rows := naming.FindAll(dumpPostgres(t, n), -1)
		return len(rows) == 4 && len(regexp.MustCompile(`PLAYER_DELETED|erasePlayer|closed`).FindAll(bytes.Join(rows, nil), -1)) == 3
	})

	// Their races still count for their opponents, and can still be corrected.
	if moves := n.Correct(apitest.RevertCorrection, apitest.Correction("appeal", apitest.Vars{"reverts": "strike"})).Get("moves.nodes"); len(moves.List()) != 2 {
		t.Errorf("the revert moves %v, want Ada and Bea", moves)
	}
	n.WantRatingsToFollow()
}
