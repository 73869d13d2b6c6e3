package client

// This file holds the hand-written calls that server/bench and server/e2e/faults
// make. Other code uses the generated ones.

import "context"

// Values of the schema's enums.
const (
	Finished = "FINISHED"
	Medium   = "MEDIUM"
	Practice = "PRACTICE"
)

// The schema's inputs, with the fields that those two packages set.
type (
	Vars      map[string]any
	Ref       struct{ ID string }
	Genome    = GenomeInput
	Entry     = EntryInput
	NewPlayer struct {
		ExternalID string `json:"externalId"`
	}
	NewCreature struct {
		ID     string  `json:"id"`
		Genome *Genome `json:"genome,omitempty"`
	}
	Result        = ResultInput
	RecordedEntry struct {
		Entry
		Result
	}
	RecordedRace struct {
		ID      string          `json:"id"`
		Entries []RecordedEntry `json:"entries"`
	}
	Question struct {
		ID            string   `json:"id"`
		Prompt        string   `json:"prompt"`
		Options       []string `json:"options"`
		CorrectOption int      `json:"correctOption"`
		Estimate      string   `json:"estimate"`
		Marque        string   `json:"marque,omitempty"`
		Verified      bool     `json:"verified"`
	}
	RecordedAnswer = RecordedAnswerInput
	RecordedRound  struct {
		ID      string           `json:"id"`
		Player  string           `json:"player"`
		Mode    string           `json:"mode"`
		Answers []RecordedAnswer `json:"answers"`
	}
)

// RegisterPlayers runs the operation of that name.
func (c *Client) RegisterPlayers(ctx context.Context, players []NewPlayer) ([]Ref, error) {
	var data struct{ RegisterPlayers struct{ Accounts []Ref } }
	err := c.Do(ctx, RegisterPlayers_Operation, Vars{"players": players}, &data)
	return data.RegisterPlayers.Accounts, err
}

// RegisterCreatures runs the operation of that name.
func (c *Client) RegisterCreatures(ctx context.Context, creatures []NewCreature) error {
	return c.Do(ctx, RegisterCreatures_Operation, Vars{"creatures": creatures}, nil)
}

// RecordRaces runs the operation of that name.
func (c *Client) RecordRaces(ctx context.Context, races []RecordedRace) error {
	return c.Do(ctx, RecordRaces_Operation, Vars{"races": races}, nil)
}

// UpsertQuestions runs the operation of that name.
func (c *Client) UpsertQuestions(ctx context.Context, questions []Question) error {
	return c.Do(ctx, UpsertQuestions_Operation, Vars{"questions": questions}, nil)
}

// RecordRounds runs the operation of that name.
func (c *Client) RecordRounds(ctx context.Context, rounds []RecordedRound) (data RecordRoundsResponse, err error) {
	err = c.Do(ctx, RecordRounds_Operation, Vars{"rounds": rounds}, &data)
	return data, err
}

// CheckBoards runs the operation of that name.
func (c *Client) CheckBoards(ctx context.Context) (CheckBoardsCheckBoardsBoardCheck, error) {
	data, err := CheckBoards(ctx, c)
	return data.CheckBoards, err
}

// RebuildBoards runs the operation of that name.
func (c *Client) RebuildBoards(ctx context.Context) (players int, err error) {
	data, err := RebuildBoards(ctx, c)
	return data.RebuildBoards.Players, err
}
