package league

import (
	"context"

	"github.com/pitboard/pitboard/server/internal/postgres"
)

const spellingsPerStep = 1000

// TakeOverTracks works out which track each spelling that the first release stored belongs to.
func (l *League) TakeOverTracks(ctx context.Context) error {
	for {
		spellings, err := l.GuessedSpellings(ctx, spellingsPerStep)
		if len(spellings) == 0 {
			return err
		}
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
			tx.KeySpellings(ctx, spellings)
			return nil
		})
		if err != nil {
			return err
		}
	}
}
