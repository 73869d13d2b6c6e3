package client

import (
	"context"
	"fmt"
)

// A NewCreature is the schema's RegisterCreatureInput.
type NewCreature struct {
	ID     string  `json:"id"`
	Name   string  `json:"name,omitempty"`
	Owner  string  `json:"owner,omitempty"`
	Genome *Genome `json:"genome,omitempty"`
}

// A Genome is the schema's GenomeInput.
type Genome struct {
	Len  float64 `json:"len"`
	Fib  float64 `json:"fib"`
	Met  float64 `json:"met"`
	Sta  float64 `json:"sta"`
	Tor  float64 `json:"tor"`
	Jnt  float64 `json:"jnt"`
	Gir  float64 `json:"gir"`
	Ten  float64 `json:"ten"`
	Mas  float64 `json:"mas"`
	Legs int     `json:"legs"`
	Foot string  `json:"foot"`
}

// RegisterCreatures creates the creatures that do not exist yet.
func (c *Client) RegisterCreatures(ctx context.Context, creatures []NewCreature) error {
	return c.Do(ctx, `mutation RegisterCreatures($creatures: [RegisterCreatureInput!]!) {
		registerCreatures(creatures: $creatures) { __typename }
	}`, Vars{"creatures": creatures}, nil)
}

// A Creature is a registered creature.
type Creature struct {
	// Specimen is nil for a creature without a genome. Its card maps each
	// stat's name to a value from 0 to 100.
	Specimen *struct{ Card map[string]float64 }
}

// Creatures returns the creature of each id, or nil where there is none.
func (c *Client) Creatures(ctx context.Context, ids []string) ([]*Creature, error) {
	const selection = `Creature { specimen { card { spd acc stm stb agi trc jmp eff } } }`
	return lookUp[*Creature](ctx, c, lookup{"creature", "id", selection}, ids)
}

// A RaceRecord is a creature's whole signed history, with the keys that verify it.
type RaceRecord struct {
	// Head is the hash that the server gives for the newest of Entries.
	Head    string
	Entries []RecordEntry
	Keys    []RecordKey
}

// A RecordEntry is one link of a Race Record, in the API's encodings.
type RecordEntry struct {
	Sequence                        int
	Payload, Hash, Signature, KeyID string
}

// A RecordKey is an Ed25519 public key, in base64.
type RecordKey struct{ ID, PublicKey string }

// RaceRecord returns a creature's record as it stood when the call began,
// however many races the creature runs meanwhile.
func (c *Client) RaceRecord(ctx context.Context, creature string) (RaceRecord, error) {
	var (
		record RaceRecord
		length int
		after  *string
	)
	for {
		page, keys, err := c.recordPage(ctx, creature, after)
		if err != nil {
			return RaceRecord{}, err
		}
		if after == nil {
			record.Head, length = page.Head, page.RaceCount
		}
		record.Keys = keys
		record.Entries = append(record.Entries, page.Entries.Nodes...)
		if len(record.Entries) >= length || len(page.Entries.Nodes) == 0 || !page.Entries.PageInfo.HasNextPage {
			record.Entries = record.Entries[:min(length, len(record.Entries))]
			return record, nil
		}
		after = &page.Entries.PageInfo.EndCursor
	}
}

type recordPage struct {
	Head      string
	RaceCount int
	Entries   struct {
		Nodes    []RecordEntry
		PageInfo struct {
			HasNextPage bool
			EndCursor   string
		}
	}
}

func (c *Client) recordPage(ctx context.Context, creature string, after *string) (recordPage, []RecordKey, error) {
	var data struct {
		Creature   *struct{ Record recordPage }
		RecordKeys []RecordKey
	}
	err := c.Do(ctx, `query RaceRecord($creature: ID!, $after: String) {
		recordKeys { id publicKey }
		creature(id: $creature) { record { head raceCount entries(first: 100, after: $after) {
			nodes { sequence payload hash signature keyId }
			pageInfo { hasNextPage endCursor }
		} } }
	}`, Vars{"creature": creature, "after": after}, &data)
	if err != nil {
		return recordPage{}, nil, err
	}
	if data.Creature == nil {
		return recordPage{}, nil, fmt.Errorf("the server has no creature with the id %q", creature)
	}
	return data.Creature.Record, data.RecordKeys, nil
}
