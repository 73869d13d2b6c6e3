package client

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/formatter"
	"github.com/vektah/gqlparser/v2/parser"
)

// lookupsPerQuery keeps a look-up within the server's limits on tokens and cost.
const lookupsPerQuery = 50

// Creatures returns the creature of each id, or nil where there is none.
func Creatures(ctx context.Context, c *Client, ids []string) ([]*StoredCreature, error) {
	return lookUp[*StoredCreature](ctx, c, lookUpCreature_Operation, ids)
}

// Races returns the race of each id, or nil where there is none.
func Races(ctx context.Context, c *Client, ids []string) ([]*StoredRace, error) {
	return lookUp[*StoredRace](ctx, c, lookUpRace_Operation, ids)
}

// A Finish selects the races that a player finished within a span of time.
type Finish struct {
	Player string    `json:"player"`
	Since  time.Time `json:"since"`
	Until  time.Time `json:"until"`
}

// RacesOf returns the ids of the first few races of each finish.
func RacesOf(ctx context.Context, c *Client, finishes []Finish) (ids []string, _ error) {
	pages, err := lookUp[lookUpRaceIDsRacesRaceConnection](ctx, c, lookUpRaceIDs_Operation, finishes)
	for _, page := range pages {
		for _, race := range page.Nodes {
			ids = append(ids, race.Id)
		}
	}
	return ids, err
}

// Tournaments returns the tournament of each id, or nil where there is none. A series gives its latest edition that has begun.
func Tournaments(ctx context.Context, c *Client, ids []string) ([]*StoredTournament, error) {
	return lookUp[*StoredTournament](ctx, c, lookUpTournament_Operation, ids)
}

// Riders returns the player behind each entry of each race: nil for a bot or a deleted player.
func Riders(ctx context.Context, c *Client, races []string) ([][]*Rider, error) {
	return lookUp[[]*Rider](ctx, c, lookUpRiders_Operation, races)
}

// StoredQuestion is a question on the server, as inputs that would store it.
type StoredQuestion struct {
	QuestionInput
	// Imported is what was last imported, if an editor has changed it since.
	Imported *QuestionInput
	// Shown means that a player has been asked it.
	Shown bool
}

// Questions returns the question of each id, or nil where there is none.
func Questions(ctx context.Context, c *Client, ids []string) ([]*StoredQuestion, error) {
	found, err := lookUp[*storedQuestion](ctx, c, lookUpQuestion_Operation, ids)
	questions := make([]*StoredQuestion, len(found))
	for i, q := range found {
		if q == nil {
			continue
		}
		questions[i] = &StoredQuestion{Shown: q.Shown, QuestionInput: QuestionInput{
			Id: q.Id, Prompt: q.Prompt, Options: q.Options, CorrectOption: q.CorrectOption, Explanation: q.Explanation, Estimate: q.Estimate,
			Fact: q.Fact, Marque: q.Marque.Name, Chapter: q.Chapter, Verified: q.Verified, Retired: q.Retired,
		}}
		if u := q.Imported; u.Prompt != "" {
			questions[i].Imported = &QuestionInput{
				Id: q.Id, Prompt: u.Prompt, Options: u.Options, CorrectOption: u.CorrectOption, Explanation: u.Explanation, Estimate: u.Estimate,
				Fact: u.Fact, Marque: u.Marque, Chapter: u.Chapter, Verified: u.Verified, Retired: u.Retired,
			}
		}
	}
	return questions, err
}

// Accounts returns the account of each of the studio's ids. Its id is empty where there is none.
func Accounts(ctx context.Context, c *Client, externalIDs []string) ([]Account, error) {
	return lookUp[Account](ctx, c, lookUpExternalID_Operation, externalIDs)
}

// LastRounds returns when each player's quiz rating last changed, or the zero
// time if it never has.
func LastRounds(ctx context.Context, c *Client, players []string) ([]time.Time, error) {
	accounts, err := lookUp[quizHistory](ctx, c, lookUpQuizHistory_Operation, players)
	times := make([]time.Time, len(accounts))
	for i, a := range accounts {
		for _, change := range a.RatingHistory.Nodes {
			times[i] = change.At
		}
	}
	return times, err
}

// lookUp runs a query that reads one field by one id, for many ids in few
// requests. It returns the field's value for each id, in order.
func lookUp[T, ID any](ctx context.Context, c *Client, query string, ids []ID) ([]T, error) {
	found := make([]T, 0, len(ids))
	for chunk := range slices.Chunk(ids, lookupsPerQuery) {
		repeated, err := repeatField(query, len(chunk))
		if err != nil {
			return nil, err
		}
		vars := map[string]ID{}
		for i, id := range chunk {
			vars[alias(i)] = id
		}
		var data map[string]T
		if err := c.Do(ctx, repeated, vars, &data); err != nil {
			return nil, err
		}
		for i := range chunk {
			found = append(found, data[alias(i)])
		}
	}
	return found, nil
}

// repeatField turns { race(id: $id) } into { n0: race(id: $n0) n1: race(id: $n1) } and so on.
// genqlient cannot generate that query, since its text depends on the number of ids.
func repeatField(query string, times int) (string, error) {
	document, err := parser.ParseQuery(&ast.Source{Input: query})
	if err != nil {
		return "", fmt.Errorf("parse a look-up: %w", err)
	}
	operation := document.Operations[0]
	field, _ := operation.SelectionSet[0].(*ast.Field)
	idType := operation.VariableDefinitions[0].Type
	operation.SelectionSet, operation.VariableDefinitions = nil, nil
	for i := range times {
		id := &ast.Argument{Name: field.Arguments[0].Name, Value: &ast.Value{Kind: ast.Variable, Raw: alias(i)}}
		operation.VariableDefinitions = append(operation.VariableDefinitions, &ast.VariableDefinition{Variable: alias(i), Type: idType})
		operation.SelectionSet = append(operation.SelectionSet,
			&ast.Field{Alias: alias(i), Name: field.Name, Arguments: ast.ArgumentList{id}, SelectionSet: field.SelectionSet})
	}
	var text strings.Builder
	formatter.NewFormatter(&text).FormatQueryDocument(document)
	return text.String(), nil
}

func alias(i int) string { return "n" + strconv.Itoa(i) }
