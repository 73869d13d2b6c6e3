package postgres

import (
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// raceDoc is a race as it is stored.
type raceDoc struct {
	Status     domain.RaceStatus `json:"status"`
	Terms      racing.Terms      `json:"terms,omitzero"`
	Division   racing.Division   `json:"division"`
	Track      string            `json:"track,omitzero"`
	Tournament string            `json:"tournament,omitzero"`
	Replay     string            `json:"replay,omitzero"`
	StatedAt   *time.Time        `json:"statedAt,omitzero"`
	FinishedAt time.Time         `json:"finishedAt,omitzero"`
	Entries    []entryDoc        `json:"entries"`
}

type entryDoc struct {
	Player   domain.PlayerID `json:"player,omitzero"`
	Creature string          `json:"creature,omitzero"`
	Grade    racing.Grade    `json:"grade,omitzero"`
	Change   int32           `json:"change,omitzero"`
	Excluded bool            `json:"excluded,omitzero"`
	// Result is nil until the race is finished.
	*racing.Result
}

func docOf(race domain.Race) raceDoc {
	doc := raceDoc{
		Status: race.Status, Terms: race.Terms, Division: race.Division, Track: race.Track, Tournament: race.Tournament, Replay: race.Replay,
		StatedAt: race.StatedAt, FinishedAt: race.FinishedAt, Entries: make([]entryDoc, len(race.Entries)),
	}
	for i, e := range race.Entries {
		doc.Entries[i] = entryDoc{Player: e.Player, Creature: e.Creature, Grade: race.Grades[i], Excluded: race.WasExcluded(i)}
		if race.Status == domain.RaceFinished {
			doc.Entries[i].Result, doc.Entries[i].Change = &race.Results[i], race.Changes[i]
		}
	}
	return doc
}

func decodeRace(row queries.Race) (domain.Race, error) {
	var doc raceDoc
	var revision domain.Revision
	if err := errors.Join(json.Unmarshal(row.Race, &doc), fromJSON(row.Revision, &revision)); err != nil {
		return domain.Race{}, fmt.Errorf("decode race %q: %w", row.ID, err)
	}
	race := domain.Race{Status: doc.Status, Division: doc.Division, OpenedAt: row.OpenedAt, FinishedAt: doc.FinishedAt, Revision: revision}
	race.Lineup = domain.Lineup{ID: row.ID, Terms: doc.Terms, Track: doc.Track, Tournament: doc.Tournament}
	race.Outcome = domain.Outcome{StatedAt: doc.StatedAt, Replay: doc.Replay}
	for i, e := range doc.Entries {
		race.Entries = append(race.Entries, domain.Entry{Player: e.Player, Creature: e.Creature})
		race.Grades = append(race.Grades, e.Grade)
		if e.Excluded {
			race.Excluded = append(race.Excluded, i)
		}
		if e.Result != nil {
			race.Results, race.Changes = append(race.Results, *e.Result), append(race.Changes, e.Change)
		}
	}
	return race, nil
}

func racesByID(rows []queries.Race, err error) (map[string]domain.Race, error) {
	if err != nil {
		return nil, err
	}
	return keyed(rows, decodeRace, func(r domain.Race) string { return r.ID })
}
