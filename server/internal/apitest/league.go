package apitest

import (
	"crypto/rand"

	"github.com/pitboard/pitboard/domain"
)

// RecordRaces is the mutation for the races that [Race] makes.
const RecordRaces = `mutation($races: [RecordRaceInput!]!) { recordRaces(races: $races) { races { id } } }`

// SettleAtOnce changes the rules so that one race puts a pilot on the board.
func SettleAtOnce(r *domain.Rules) {
	r.Racing.License.PlacementRaces, r.Racing.License.SettledDeviation = 1, 350
}

// Register returns the ids of players, registering each under its name as both
// the studio's id and the pseudonym.
func (c *Client) Register(names ...string) []string {
	c.tb.Helper()
	players := make([]Vars, len(names))
	for i, name := range names {
		players[i] = Vars{"externalId": name, "pseudonym": name}
	}
	return c.Must(`mutation($players: [RegisterPlayerInput!]!) { registerPlayers(players: $players) { accounts { id } } }`,
		Vars{"players": players}).Get("registerPlayers.accounts").Strings("id")
}

// SignIn returns a client that holds a new token of a player.
func (c *Client) SignIn(player string) *Client {
	c.tb.Helper()
	return c.As(c.Must(`mutation($player: ID!) { issueToken(player: $player) { token } }`, Vars{"player": player}).Get("issueToken.token").String())
}

// Race returns the input for a new free race that the players finish in order.
func Race(players ...string) Vars {
	entries := make([]Vars, len(players))
	for i, player := range players {
		entries[i] = Vars{"player": player, "position": i + 1}
	}
	return Vars{"id": "race-" + rand.Text(), "entries": entries}
}

// Record sends races in one batch.
func (c *Client) Record(races ...Vars) {
	c.tb.Helper()
	c.Must(RecordRaces, Vars{"races": races})
}
