package postgres

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// league is what every node of one database must agree on.
type league struct {
	id               string
	rules            domain.Rules
	externalIDSecret []byte
	recordKey        ed25519.PrivateKey
}

// LeagueID returns the random id that the database was given when it was created.
func (l *league) LeagueID() string { return l.id }

// Rules returns the rules in force, with the stored calendar.
func (l *league) Rules() domain.Rules { return l.rules }

// externalHash returns the key under which a studio's id is found. It is all
// that remains of that id after a deletion.
func (l *league) externalHash(externalID string) []byte {
	mac := hmac.New(sha256.New, l.externalIDSecret)
	mac.Write([]byte(externalID))
	return mac.Sum(nil)
}

func (s *Store) openLeague(ctx context.Context, cfg Config) (league, error) {
	stated := cfg.Rules.Racing.Season
	fresh := queries.CreateLeagueParams{
		ID:                  hex.EncodeToString(randomBytes(4)),
		FirstSeasonStartsAt: stated.FirstStartsAt,
		SeasonSeconds:       int64(cmp.Or(stated.Length, racing.DefaultRules().Season.Length) / time.Second),
		ExternalIDSecret:    randomBytes(sha256.Size),
	}
	if stated.FirstStartsAt.IsZero() {
		fresh.FirstSeasonStartsAt = racing.MondayBefore(s.now())
	}

	l := league{rules: cfg.Rules}
	err := s.write(ctx, func(ctx context.Context, tx *txn) error {
		if err := tx.CreateLeague(ctx, fresh); err != nil {
			return err
		}
		if cfg.RecordKey == nil {
			if err := tx.KeepRecordSeed(ctx, randomBytes(ed25519.SeedSize)); err != nil {
				return err
			}
		}
		row, err := tx.League(ctx)
		if err != nil {
			return err
		}

		l.id, l.externalIDSecret, l.recordKey = row.ID, row.ExternalIDSecret, cfg.RecordKey
		stored := &l.rules.Racing.Season
		stored.FirstStartsAt, stored.Length = row.FirstSeasonStartsAt, time.Duration(row.SeasonSeconds)*time.Second
		if err := checkCalendar(stated, *stored); err != nil {
			return err
		}

		if l.recordKey == nil {
			l.recordKey = ed25519.NewKeyFromSeed(row.RecordSeed)
		}
		public := ed25519.PublicKey(l.recordKey[ed25519.SeedSize:])
		return tx.AddRecordKey(ctx, queries.AddRecordKeyParams{ID: racing.KeyID(public), PublicKey: public})
	})
	return l, err
}

// checkCalendar refuses rules that would move the seasons under stored licenses.
func checkCalendar(stated, stored racing.SeasonRules) error {
	const advice = "a league's calendar cannot change, so remove that line or use a new database"
	if !stated.FirstStartsAt.IsZero() && stated.FirstStartsAt.UnixMicro() != stored.FirstStartsAt.UnixMicro() {
		return fmt.Errorf("the rules file sets season.first_starts_at to %s, but this league's first season starts at %s; %s",
			stated.FirstStartsAt.UTC().Format(time.RFC3339), stored.FirstStartsAt.Format(time.RFC3339), advice)
	}
	if stated.Length != 0 && stated.Length != stored.Length {
		return fmt.Errorf("the rules file sets season.length to %v, but this league's seasons last %v; %s", stated.Length, stored.Length, advice)
	}
	return nil
}

// RecordKeys returns every key that a node has ever signed with, oldest first.
func (s *Store) RecordKeys(ctx context.Context) ([]ed25519.PublicKey, error) {
	keys, err := s.read.RecordKeys(ctx)
	return column(keys, func(key []byte) ed25519.PublicKey { return key }), err
}

func randomBytes(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
