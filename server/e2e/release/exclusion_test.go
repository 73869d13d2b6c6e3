package release_test

import (
	"testing"
	"time"

	"github.com/pitboard/pitboard/server/internal/apitest"
)

// wantAnExclusionToHold has a node of the release rate, delete and readmit a player whom a new one has excluded.
func wantAnExclusionToHold(t *testing.T, old, upgraded *apitest.Client) {
	const exclude = `mutation($player: ID!, $until: Time) { setExcluded(player: $player, excluded: true, until: $until) { account { id } } }`
	players, end := old.Register("Dee", "Eli"), time.Now().Add(time.Hour).UTC().Format(time.RFC3339)
	upgraded.Must(exclude, vars{"player": players[0], "until": end})

	old.Record(apitest.Race(players[1], players[0]))
	upgraded.Record(apitest.Race(players[1], players[0]))
	pilot := upgraded.Must(`{ account(externalId: "Eli") { pilot { raceCount winCount } } }`, nil).Get("account.pilot")
	if pilot.String() != `{"raceCount":1,"winCount":1}` {
		t.Errorf("the rival has %v, want only the race that the old node rated", pilot)
	}
	upgraded.WantRatingsToFollow()

	old.Must(erasePlayer, vars{"player": players[0]})
	rejoined := old.Must(registerPlayers, vars{"players": vars{"externalId": "Dee", "rejoin": true}}).Get("registerPlayers.accounts.0.id").String()
	account := upgraded.Must(`{ account(externalId: "Dee") { excluded excludedUntil } }`, nil).Get("account")
	if !account.Get("excluded").Bool() || account.Get("excludedUntil").String() != end {
		t.Errorf("after a rejoin on the old node, the account is %v", account)
	}

	upgraded.Must(exclude, vars{"player": rejoined, "until": time.Now().Add(time.Second)})
	apitest.Eventually(t, "the old node finds the player again", func() bool {
		return !old.Must(`query($id: ID!) { player(id: $id) { id } }`, vars{"id": rejoined}).Get("player").IsNull()
	})
}
