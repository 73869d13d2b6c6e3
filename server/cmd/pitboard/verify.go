package main

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/client"
)

type verifyCommand struct {
	Creature  string   `arg:"" help:"The creature's id."`
	PublicKey []string `placeholder:"BASE64" help:"Trust only these keys, instead of those that the server lists."`
	Anchor    string   `placeholder:"HASH" help:"A head noted earlier, which the Race Record must still hold."`

	urlFlag
}

func (c verifyCommand) Run(ctx context.Context) error {
	api, err := client.New(client.Options{URL: c.URL})
	if err != nil {
		return err
	}
	record, err := client.ReadRaceRecord(ctx, api, c.Creature)
	if err != nil {
		return err
	}
	if err := c.verify(record); err != nil {
		return fmt.Errorf("the Race Record of %q does not verify: %w", c.Creature, err)
	}
	if len(record.Entries) == 0 {
		fmt.Printf("The Race Record of %q is empty.\n", c.Creature)
		return nil
	}
	fmt.Printf("The Race Record of %q verifies. Entries: %d. Head: %s\n", c.Creature, len(record.Entries), record.Head)
	return nil
}

func (c verifyCommand) verify(record client.RaceRecord) error {
	keys, err := c.trustedKeys(record.Keys)
	if err != nil {
		return err
	}
	entries := make([]racing.SignedEntry, len(record.Entries))
	for i, e := range record.Entries {
		signature, err := base64.StdEncoding.DecodeString(e.Signature)
		if err != nil {
			return fmt.Errorf("entry %d: read the signature: %w", i+1, err)
		}
		entries[i] = racing.SignedEntry{Payload: e.Payload, Signature: signature, KeyID: e.KeyId}
	}
	if err := racing.Verify(c.Creature, record.Head, entries, keys); err != nil {
		return err
	}

	// A chain that was cut short, or rewritten and signed again, still verifies.
	// Only a hash that was noted earlier reveals that.
	anchored := func(e racing.SignedEntry) bool { return strings.EqualFold(e.Hash(), c.Anchor) }
	if c.Anchor != "" && !slices.ContainsFunc(entries, anchored) {
		return fmt.Errorf("no entry has the hash %s", c.Anchor)
	}
	return nil
}

func (c verifyCommand) trustedKeys(listed []client.RecordKey) (map[string]ed25519.PublicKey, error) {
	texts := c.PublicKey
	if len(texts) == 0 {
		for _, key := range listed {
			texts = append(texts, key.PublicKey)
		}
	}
	keys := map[string]ed25519.PublicKey{}
	for _, text := range texts {
		key, err := base64.StdEncoding.DecodeString(text)
		if err != nil || len(key) != ed25519.PublicKeySize {
			return nil, fmt.Errorf("%q is not a public key, which is %d bytes in base64", text, ed25519.PublicKeySize)
		}
		keys[racing.KeyID(key)] = key
	}
	return keys, nil
}
