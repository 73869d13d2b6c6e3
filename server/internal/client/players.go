package client

import (
	"context"
	"time"
)

// A NewPlayer is the schema's RegisterPlayerInput.
type NewPlayer struct {
	ExternalID string `json:"externalId"`
	Pseudonym  string `json:"pseudonym,omitempty"`
	Country    string `json:"country,omitempty"`
	Club       string `json:"club,omitempty"`
}

// An Account is a registered player.
type Account struct {
	// ID is empty for a player who deleted their account.
	ID string
	// Pilot is zero before the first race.
	Pilot struct{ LastRaceAt time.Time }
}

// RegisterPlayers creates the accounts that do not exist yet, and returns all
// of them in order.
func (c *Client) RegisterPlayers(ctx context.Context, players []NewPlayer) ([]Account, error) {
	var data struct{ RegisterPlayers struct{ Accounts []Account } }
	err := c.Do(ctx, `mutation RegisterPlayers($players: [RegisterPlayerInput!]!) {
		registerPlayers(players: $players) { accounts { id pilot { lastRaceAt } } }
	}`, Vars{"players": players}, &data)
	return data.RegisterPlayers.Accounts, err
}

// LastRounds returns when each player's quiz rating last changed, or the zero
// time if it never has.
func (c *Client) LastRounds(ctx context.Context, players []string) ([]time.Time, error) {
	type account struct {
		RatingHistory struct{ Nodes []struct{ At time.Time } }
	}
	const selection = `Account { ratingHistory(discipline: QUIZ, first: 1) { nodes { at } } }`
	accounts, err := lookUp[account](ctx, c, lookup{"account", "id", selection}, players)
	times := make([]time.Time, len(accounts))
	for i, a := range accounts {
		for _, change := range a.RatingHistory.Nodes {
			times[i] = change.At
		}
	}
	return times, err
}
