package league

import (
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A use case adds to the feed with [postgres.Tx.AddToFeed], and triggers tell of
// accounts. This file has what takes more than that one call.

// feedRaces adds a paddock's finished races to the feed. Call it before their times are stored.
func feedRaces(ctx context.Context, tx *postgres.Tx, p *domain.Paddock) error {
	records, err := trackRecords(ctx, tx, p)
	if len(records) > 0 {
		// Few races get here. They take the track's lock and look again, so that
		// of two records at the same moment the slower cannot follow the faster.
		tx.LockTracks(ctx, each(records, trackOf))
		records, err = trackRecords(ctx, tx, p)
	}
	tx.AddToFeed(p.FeedItems(records)...)
	return err
}

func trackRecords(ctx context.Context, tx *postgres.Tx, p *domain.Paddock) ([]racing.Statement, error) {
	// Against no earlier times, there is a record on every track that has a new one.
	tracks := each(p.TrackRecords(nil), trackOf)
	if len(tracks) == 0 {
		return nil, nil
	}
	best, err := tx.TrackRecords(ctx, tracks)
	if err != nil {
		return nil, err
	}
	return p.TrackRecords(best), nil
}

func trackOf(s racing.Statement) string { return domain.TrackKey(*s.Track) }

// feedSeasons adds the end of each season before the current one, unless some node has.
func (l *League) feedSeasons(ctx context.Context, current int) error {
	if l.fedSeason.Load() == int64(current) {
		return nil
	}
	err := l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) error {
		first, err := tx.LockFeedSeason(ctx)
		if err != nil || first >= current {
			return err
		}
		for season := first; season < current; season++ {
			tx.AddToFeed(domain.FeedItem{Kind: domain.FeedSeasonEnded, Season: season})
		}
		tx.MoveFeedSeason(ctx, current)
		return nil
	})
	if err == nil {
		l.fedSeason.Store(int64(current))
	}
	return err
}

// TrimFeed deletes the items that have been kept for longer than retention.
func (l *League) TrimFeed(ctx context.Context, retention time.Duration) error {
	before := l.now().Add(-retention)
	end, err := l.FeedEnd(ctx)
	for more := true; more && err == nil; {
		err = l.store.Write(ctx, func(ctx context.Context, tx *postgres.Tx) (err error) {
			more, err = tx.TrimFeed(ctx, before, end.ID)
			return err
		})
	}
	return err
}
