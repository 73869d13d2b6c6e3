package client

import (
	"context"
	"time"
)

// The schema's Difficulty.
const (
	Easy   = "EASY"
	Medium = "MEDIUM"
	Hard   = "HARD"
)

// Practice is the schema's RoundMode for an ordinary rated round.
const Practice = "PRACTICE"

// A Question is the schema's QuestionInput.
type Question struct {
	ID            string   `json:"id"`
	Prompt        string   `json:"prompt"`
	Options       []string `json:"options"`
	CorrectOption int      `json:"correctOption"`
	Estimate      string   `json:"estimate"`
	Fact          string   `json:"fact,omitempty"`
	Marque        string   `json:"marque,omitempty"`
	Chapter       string   `json:"chapter,omitempty"`
	Verified      bool     `json:"verified"`
	Retired       bool     `json:"retired"`
}

// UpsertQuestions adds or edits questions.
func (c *Client) UpsertQuestions(ctx context.Context, questions []Question) error {
	return c.Do(ctx, `mutation UpsertQuestions($questions: [QuestionInput!]!) {
		upsertQuestions(questions: $questions) { __typename }
	}`, Vars{"questions": questions}, nil)
}

// Questions returns the question of each id, or nil where there is none.
func (c *Client) Questions(ctx context.Context, ids []string) ([]*Question, error) {
	type stored struct {
		Question
		Named struct{ Name string }
	}
	const selection = `Question {
		id prompt options correctOption estimate fact named: marque { name } chapter verified retired
	}`
	found, err := lookUp[*stored](ctx, c, lookup{"question", "id", selection}, ids)
	questions := make([]*Question, len(found))
	for i, q := range found {
		if q != nil {
			q.Marque = q.Named.Name
			questions[i] = &q.Question
		}
	}
	return questions, err
}

// A RecordedRound is the schema's RecordRoundInput.
type RecordedRound struct {
	ID       string           `json:"id"`
	Player   string           `json:"player"`
	Mode     string           `json:"mode"`
	ClosedAt time.Time        `json:"closedAt,omitzero"`
	Answers  []RecordedAnswer `json:"answers"`
}

// A RecordedAnswer is the schema's RecordedAnswerInput.
type RecordedAnswer struct {
	Question  string `json:"question"`
	Correct   bool   `json:"correct"`
	ElapsedMs *int   `json:"elapsedMs,omitempty"`
}

// RecordRounds rates rounds in the order given: all of them or none. It
// returns the ids of those that are flagged.
func (c *Client) RecordRounds(ctx context.Context, rounds []RecordedRound) (flagged []string, err error) {
	var data struct {
		RecordRounds struct {
			Rounds []struct {
				ID      string
				Flagged bool
			}
		}
	}
	err = c.Do(ctx, `mutation RecordRounds($rounds: [RecordRoundInput!]!) {
		recordRounds(rounds: $rounds) { rounds { id flagged } }
	}`, Vars{"rounds": rounds}, &data)
	for _, round := range data.RecordRounds.Rounds {
		if round.Flagged {
			flagged = append(flagged, round.ID)
		}
	}
	return flagged, err
}
