package domain

import (
	"cmp"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
)

// record opens and finishes a race, judging the gates as of its finish.
func (d *draft) record(report Report) (Race, error) {
	if stored, found := d.race(report.ID); found && stored.Status == RaceOpen {
		return Race{}, Errorf(CodeConflict, "id", "race %q is open; send its results to finishRace", report.ID)
	}
	if err := report.Outcome.check("entries", len(report.Entries)); err != nil {
		return Race{}, err
	}
	at, err := ResultTime("finishedAt", report.StatedAt, d.Now)
	if err != nil {
		return Race{}, err
	}
	race, err := d.open(report.Lineup, at)
	if err != nil {
		return Race{}, err
	}
	race, err = d.finish(race, report.Outcome)
	return race, cmp.Or(err, d.checkWindow("tournament", race))
}

// finish applies a checked outcome to a race.
func (d *draft) finish(race Race, outcome Outcome) (Race, error) {
	switch race.Status {
	case RaceFinished:
		return race, repeatsOutcome(race, outcome)
	case RaceCancelled:
		return Race{}, wasCancelled(race.ID)
	case RaceOpen:
	}

	var err error
	if race.FinishedAt, err = ResultTime("finishedAt", outcome.StatedAt, d.Now); err != nil {
		return Race{}, err
	}
	race.Outcome, race.Status, race.Changes = outcome, RaceFinished, make([]int32, len(race.Entries))

	pilots, excluded := d.pilots(race.Entries, race.FinishedAt)
	race.Excluded = excluded
	licenses := d.Rules.Rate(race.Division, pilots, race.Results)
	if err := d.countDuels(race, pilots); err != nil {
		return Race{}, err
	}

	for i, entry := range race.Entries {
		if pilots[i] == nil {
			continue
		}
		if licenses != nil {
			race.Changes[i] = d.relicense(race, i, *pilots[i], licenses[i])
		}
		if entry.Creature != "" {
			if err := d.ride(race, i, licenses != nil); err != nil {
				return Race{}, err
			}
		}
	}
	put(&d.pending.Races, race.ID, race)
	d.pending.Finished = append(d.pending.Finished, race.ID)
	return race, nil
}

// pilots returns each entry's pilot as of a time. It is nil for a bot, and for a deleted or
// an excluded player, who is rated as one. The excluded players' entries are also listed.
func (d *draft) pilots(entries []Entry, at time.Time) (pilots []*racing.Pilot, excluded []int) {
	pilots = make([]*racing.Pilot, len(entries))
	for i, entry := range entries {
		switch player, known := d.player(entry.Player); {
		case !known, player.Deleted:
		case player.Excluded:
			excluded = append(excluded, i)
		default:
			pilots[i] = new(d.Rules.Pilot(player.License, at))
		}
	}
	return pilots, excluded
}

func wasCancelled(id string) error {
	return Errorf(CodeConflict, "id", "race %q was cancelled; give a new race a new id", id)
}

// relicense gives entry i's player the license that a race led to, and returns the
// sequence of the change.
func (d *draft) relicense(race Race, i int, before racing.Pilot, after racing.License) int32 {
	id := race.Entries[i].Player
	player, _ := d.player(id)
	old := player.License
	old.Form = nil
	if old.Races > 0 && d.Rules.Season.At(old.LastRaceAt) < before.Season {
		d.pending.Ended = append(d.pending.Ended, SeasonLicense{Player: id, License: old})
	}
	player.License = after
	player.Sequence++
	put(&d.pending.Players, id, player)

	d.pending.Changes = append(d.pending.Changes, RatingChange{
		Player: id, Sequence: player.Sequence, Discipline: Racing, Race: race.ID, At: after.LastRaceAt,
		Before: before.Rating, After: after.Rating, GradeBefore: before.Grade, GradeAfter: after.Grade, LicenseBefore: &old,
		Earned: d.Rules.Honors(racing.PlacingOf(race.Results, i)),
	})
	return player.Sequence
}

// ride moves the class of entry i's creature, counts a win, and adds the race to its Race Record.
func (d *draft) ride(race Race, i int, rated bool) error {
	creature, _ := d.creature(race.Entries[i].Creature)
	result, placing := race.Results[i], racing.PlacingOf(race.Results, i)
	creature.Career = d.Rules.Advance(creature.Career, racing.Ride{
		Division: race.Division, Paid: race.Terms.Paid, Rated: rated, Status: result.Status, Placing: placing, At: race.FinishedAt,
	})
	if rated && placing.Place == 1 {
		creature.Wins = creature.Wins.Add(d.Rules.Season.At(race.FinishedAt), 1)
	}

	entry := RecordEntry{Says: racing.Statement{
		Creature: creature.ID, Race: race.ID, FinishedAt: race.FinishedAt, Track: unlessZero(race.Track),
		Division: race.Division, FieldSize: placing.FieldSize, Status: result.Status, Position: unlessZero(result.Position),
		TimeMs: result.TimeMs, PilotGrade: unlessZero(race.Grades[i]), Replay: unlessZero(race.Replay),
	}}
	var err error
	if creature.Record, entry.SignedEntry, err = d.Rules.Append(creature.Record, entry.Says, placing, d.Key); err != nil {
		return err
	}
	entry.Says.Sequence = creature.Record.Races
	put(&d.pending.Creatures, creature.ID, creature)
	d.pending.Entries = append(d.pending.Entries, entry)
	return nil
}

func unlessZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// countDuels adds a race to its season's mount advantage.
func (d *draft) countDuels(race Race, pilots []*racing.Pilot) error {
	var field []racing.Duelist
	for i, entry := range race.Entries {
		if pilots[i] == nil || entry.Creature == "" {
			continue
		}
		creature, _ := d.creature(entry.Creature)
		mount, err := creature.Specimen()
		if err != nil {
			return err
		}
		if mount != nil {
			field = append(field, racing.Duelist{Settled: d.Rules.Settled(*pilots[i]), Rating: pilots[i].Rating, Card: mount.Card.Mean(), Result: race.Results[i]})
		}
	}
	d.pending.count(d.Rules.Season.At(race.FinishedAt), d.Rules.Tally(field))
	return nil
}
