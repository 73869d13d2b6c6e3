package client

import (
	"context"
	"time"
)

// The schema's FinishStatus.
const (
	Finished     = "FINISHED"
	DidNotFinish = "DNF"
	Disqualified = "DSQ"
)

// An Entry is the schema's EntryInput. One without a player is a bot.
type Entry struct {
	Player   string `json:"player,omitempty"`
	Creature string `json:"creature,omitempty"`
}

// A Result is the schema's ResultInput. A zero position or time is left out.
type Result struct {
	Status   string `json:"status"`
	Position int    `json:"position,omitempty"`
	TimeMs   int    `json:"timeMs,omitempty"`
}

// A RecordedEntry is the schema's RecordedEntryInput.
type RecordedEntry struct {
	Entry
	Result
}

// A RecordedRace is the schema's RecordRaceInput.
type RecordedRace struct {
	ID         string          `json:"id"`
	Track      string          `json:"track,omitempty"`
	FinishedAt time.Time       `json:"finishedAt,omitzero"`
	Entries    []RecordedEntry `json:"entries"`
}

// RecordRaces rates races in the order given: all of them or none.
func (c *Client) RecordRaces(ctx context.Context, races []RecordedRace) error {
	return c.Do(ctx, `mutation RecordRaces($races: [RecordRaceInput!]!) {
		recordRaces(races: $races) { __typename }
	}`, Vars{"races": races}, nil)
}

// A NewRace is the schema's OpenRaceInput.
type NewRace struct {
	ID       string  `json:"id"`
	Division string  `json:"division,omitempty"`
	Paid     bool    `json:"paid"`
	Track    string  `json:"track,omitempty"`
	Entries  []Entry `json:"entries"`
}

// OpenRace takes a field through the gates.
func (c *Client) OpenRace(ctx context.Context, race NewRace) error {
	return c.Do(ctx, `mutation OpenRace($input: OpenRaceInput!) { openRace(input: $input) { __typename } }`,
		Vars{"input": race}, nil)
}

// FinishRace rates an open race, given a result for each entry.
func (c *Client) FinishRace(ctx context.Context, id string, results []Result) error {
	return c.Do(ctx, `mutation FinishRace($input: FinishRaceInput!) { finishRace(input: $input) { __typename } }`,
		Vars{"input": Vars{"id": id, "results": results}}, nil)
}

// A Race is a race as the server holds it.
type Race struct {
	Status     string
	Track      string
	FinishedAt time.Time
	Entries    []struct {
		Result
		Creature Ref
	}
}

// Races returns the race of each id, or nil where there is none.
func (c *Client) Races(ctx context.Context, ids []string) ([]*Race, error) {
	const selection = `Race { status track finishedAt entries { status position timeMs creature { id } } }`
	return lookUp[*Race](ctx, c, lookup{"race", "id", selection}, ids)
}

// A Rider is the player behind an entry.
type Rider struct{ ExternalID string }

// Riders returns who is behind the entries of each race: nil for a bot or a
// deleted player.
func (c *Client) Riders(ctx context.Context, races []string) ([][]*Rider, error) {
	return lookUp[[]*Rider](ctx, c, lookup{"raceAccounts", "race", `Account { externalId }`}, races)
}

// Matchmaking is a queue split into heats. Its numbers are indexes into the queue.
type Matchmaking struct {
	Heats []struct {
		Division string
		Entries  []int
	}
	Waiting []int
}

// Matchmake splits a queue into heats of five.
func (c *Client) Matchmake(ctx context.Context, queue []Entry, paid bool) (Matchmaking, error) {
	var data struct{ Matchmake Matchmaking }
	err := c.Do(ctx, `query Matchmake($input: MatchmakeInput!) {
		matchmake(input: $input) { heats { division entries } waiting }
	}`, Vars{"input": Vars{"entries": queue, "paid": paid}}, &data)
	return data.Matchmake, err
}

// SeasonStart returns when the current season began: the zero time in season 0.
func (c *Client) SeasonStart(ctx context.Context) (time.Time, error) {
	var data struct{ Season struct{ StartsAt time.Time } }
	err := c.Do(ctx, `query SeasonStart { season { startsAt } }`, nil, &data)
	return data.Season.StartsAt, err
}
