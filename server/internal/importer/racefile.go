package importer

import (
	"cmp"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/client"
)

var raceLayout = layout{
	required: []column{"race_id", "finished_at", "pilot", "position"},
	optional: []column{"status", "creature", "time_ms", "track", "tournament", "pseudonym"},
	aliases: map[column][]string{
		"race_id":     {"race"},
		"finished_at": {"date"},
		"pilot":       {"pilot_id", "driver"},
		"position":    {"pos", "place"},
		"creature":    {"creature_id"},
		"tournament":  {"tournament_id"},
	},
}

type race struct {
	unit
	id         string
	finishedAt agreed[time.Time]
	track      agreed[string]
	tournament agreed[string]
	entries    []entry
}

type entry struct {
	line     int
	pilot    *player
	creature string
	result   client.ResultInput
}

// A raceReader gathers a table's rows into races.
type raceReader struct {
	parseTime        func(string) (time.Time, error)
	positions, times numberStyle
	pilots           *roster
}

// readRaces returns a file's races in date order, faulty ones included.
func (j *job) readRaces(text string) ([]*race, error) {
	t, err := j.readTable(text, raceLayout)
	if err != nil {
		return nil, err
	}
	reader := raceReader{positions: t.numberStyle("position"), times: t.numberStyle("time_ms"), pilots: j.newRoster("pilot")}
	if reader.parseTime, err = j.timeParser(t, "finished_at"); err != nil {
		return nil, err
	}
	var races []*race
	byID := map[string]*race{}
	for _, r := range t.rows {
		id := r.text("race_id")
		if id == "" {
			continue
		}
		if byID[id] == nil {
			byID[id] = &race{unit: unit{name: "race " + quote(id), line: r.line}, id: id}
			races = append(races, byID[id])
		}
		reader.addEntry(byID[id], r)
	}
	for _, race := range races {
		race.checkSize()
	}
	races = append(races, strayRows(t, byID)...)
	slices.SortStableFunc(races, func(a, b *race) int { return a.finishedAt.value.Compare(b.finishedAt.value) })
	return races, nil
}

func (rr raceReader) addEntry(race *race, r row) {
	u := &race.unit
	if !r.checkWidth(u) {
		return
	}
	if r.line == race.line {
		read(u, r, "race_id", parseID)
	}
	if at, ok := read(u, r, "finished_at", rr.parseTime); ok {
		race.finishedAt.offer(u, r, "finished_at", at)
	}
	if track, _ := readOptional(u, r, "track", parseID); track != "" {
		race.track.offer(u, r, "track", track)
	}
	if tournament, _ := readOptional(u, r, "tournament", parseID); tournament != "" {
		race.tournament.offer(u, r, "tournament", tournament)
	}
	e := entry{line: r.line, pilot: rr.pilots.enter(u, r), result: rr.result(u, r)}
	e.creature, _ = readOptional(u, r, "creature", parseID)
	for _, other := range race.entries[:min(len(race.entries), domain.MaxRaceEntries)] {
		if e.pilot != nil && e.pilot == other.pilot {
			u.fault(r.line, "pilot %s is in %s twice, here and on line %d; keep one row", quote(e.pilot.externalID), race.name, other.line)
			break
		}
		if e.creature != "" && e.creature == other.creature {
			u.fault(r.line, "creature %s is in %s twice, here and on line %d; it takes one pilot", quote(e.creature), race.name, other.line)
			break
		}
	}
	race.entries = append(race.entries, e)
}

func (r *race) checkSize() {
	switch n := len(r.entries); {
	case n > domain.MaxRaceEntries:
		r.fault(r.line, "%s has %d entries, and the limit is %d", r.name, n, domain.MaxRaceEntries)
	case n < domain.MinRaceEntries && !r.spoiled:
		r.fault(r.line, "%s has one entry, and a race needs %d; check the race_id", r.name, domain.MinRaceEntries)
	}
}

// strayRows makes a faulty race of each row without a race_id. Such a row may
// belong to a race beside it, which must not be rated with an entry missing,
// so that race is spoiled too unless the dates differ.
func strayRows(t *table, byID map[string]*race) []*race {
	var strays []*race
	for i, r := range t.rows {
		if r.text("race_id") != "" {
			continue
		}
		stray := &race{unit: unit{name: "a row of no race", line: r.line}}
		stray.fault(r.line, "race_id is empty; every row needs one")
		strays = append(strays, stray)
		for _, beside := range t.rows[max(i-1, 0):min(i+2, len(t.rows))] {
			date := cmp.Or(r.text("finished_at"), beside.text("finished_at"))
			if race := byID[beside.text("race_id")]; race != nil && date == beside.text("finished_at") {
				race.spoiled = true
			}
		}
	}
	return strays
}
