package league

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// adoptCharter reads what all nodes must agree on, and stores it first if the league is new.
func (l *League) adoptCharter(ctx context.Context) error {
	stated := l.rules.Racing.Season
	proposed := postgres.Charter{
		ID:                  newID(),
		FirstSeasonStartsAt: stated.FirstStartsAt,
		SeasonLength:        cmp.Or(stated.Length, racing.DefaultRules().Season.Length),
		ExternalIDSecret:    randomBytes(sha256.Size),
	}
	if stated.FirstStartsAt.IsZero() {
		proposed.FirstSeasonStartsAt = racing.MondayBefore(l.now())
	}
	if l.recordKey == nil {
		proposed.RecordSeed = randomBytes(ed25519.SeedSize)
	}

	return l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
		if l.charter, err = tx.KeepCharter(ctx, proposed); err != nil {
			return err
		}
		calendar := &l.rules.Racing.Season
		calendar.FirstStartsAt, calendar.Length = l.charter.FirstSeasonStartsAt, l.charter.SeasonLength
		if proposed.RecordSeed != nil {
			l.recordKey = ed25519.NewKeyFromSeed(l.charter.RecordSeed)
		}
		tx.AddRecordKey(ctx, ed25519.PublicKey(l.recordKey[ed25519.SeedSize:]))
		return checkCalendar(stated, *calendar)
	})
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

func randomBytes(n int) []byte {
	b := make([]byte, n)
	rand.Read(b)
	return b
}
