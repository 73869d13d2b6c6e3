package client

import (
	"context"
	"fmt"
)

// A RaceRecord is a creature's whole signed history, with the keys that verify it.
type RaceRecord struct {
	// Head is the hash that the server gives for the newest of Entries.
	Head    string
	Entries []RecordEntry
	Keys    []RecordKey
}

// ReadRaceRecord returns a creature's Race Record as it stood when the call
// began, however many races the creature runs meanwhile.
func ReadRaceRecord(ctx context.Context, c *Client, creature string) (RaceRecord, error) {
	var (
		record RaceRecord
		length int
		after  string
	)
	for {
		page, err := raceRecordPage(ctx, c, creature, after)
		if err != nil {
			return RaceRecord{}, err
		}
		if page.Creature == nil {
			return RaceRecord{}, fmt.Errorf("the server has no creature with the id %q", creature)
		}
		if after == "" {
			record.Head, length = page.Creature.Record.Head, page.Creature.Record.RaceCount
		}
		entries := page.Creature.Record.Entries
		record.Keys = page.RecordKeys
		record.Entries = append(record.Entries, entries.Nodes...)
		if len(record.Entries) >= length || len(entries.Nodes) == 0 || !entries.PageInfo.HasNextPage {
			record.Entries = record.Entries[:min(length, len(record.Entries))]
			return record, nil
		}
		after = entries.PageInfo.EndCursor
	}
}
