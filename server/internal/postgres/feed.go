package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// AddToFeed adds items to the feed as the transaction commits. The players that
// they concern must be locked, which is what puts one player's items in order.
func (tx *Tx) AddToFeed(items ...domain.FeedItem) { tx.feed = append(tx.feed, items...) }

// writeFeed queues the last statements before the commit.
func (tx *Tx) writeFeed(ctx context.Context) {
	if now := tx.pipeline.store.ownClock; now != nil {
		tx.check(tx.q.SetLeagueTime(ctx, now()))
	}
	if len(tx.feed) == 0 {
		return
	}
	type item = domain.FeedItem
	tx.check(tx.q.AddToFeed(ctx, queries.AddToFeedParams{
		Kinds:        column(tx.feed, func(i item) string { return string(i.Kind) }),
		Players:      column(tx.feed, func(i item) int64 { return int64(i.Player) }),
		Subjects:     column(tx.feed, func(i item) string { return i.Subject }),
		Entries:      column(tx.feed, func(i item) int32 { return int32(i.Entry) }),
		FirstChanges: column(tx.feed, func(i item) int32 { return i.FirstChange }),
		LastChanges:  column(tx.feed, func(i item) int32 { return i.LastChange }),
		Seasons:      column(tx.feed, func(i item) int32 { return int32(i.Season) }),
	}))
}

// NewestInFeed returns the cursor of the last row that has committed. Rows before it may yet commit.
func (r Reader) NewestInFeed(ctx context.Context) (domain.FeedCursor, error) {
	row, err := r.q.NewestInFeed(ctx)
	return domain.FeedCursor(row), err
}

// AwaitFeedWriters waits for the transactions that are adding to the feed at this moment.
func (r Reader) AwaitFeedWriters(ctx context.Context) error {
	return awaitTransactions(ctx, r.q.FeedWriters)
}

// CheckCursors returns an error unless the feed still has the two rows between
// which it was read. Call it after the read, which then cannot have missed a row.
func (r Reader) CheckCursors(ctx context.Context, after, through domain.FeedCursor) error {
	found, err := r.q.FindCursors(ctx, queries.FindCursorsParams{
		AfterID: after.ID, AfterStamp: after.Stamp, ThroughID: through.ID, ThroughStamp: through.Stamp,
	})
	lost := !found.HasAfter && after != domain.FeedCursor{}
	switch {
	case err != nil:
		return err
	case lost && !found.ReachesBack:
		return domain.Invalid("after", "this cursor is too old: it has expired, with items that followed it; start again without one")
	case lost:
		return domain.Invalid("after", "this feed never had this cursor, or lost it in a restore or a failover; start again without one")
	case !found.HasThrough:
		return domain.Unavailable("the database", errors.New("the feed has lost its end"))
	}
	return nil
}

// FeedItems returns the first items past one id, up to and including another,
// without those that are only highlights.
func (r Reader) FeedItems(ctx context.Context, after, through int64, limit int32) ([]domain.FeedItem, error) {
	return decodeFeed(r.q.FeedItems(ctx, queries.FeedItemsParams{After: after, Through: through, MaxRows: limit}))
}

// OldestHighlights is [Reader.FeedItems] for the items that may be highlights.
// Of the promotions in the quiz it returns only those stored after quizSince.
func (r Reader) OldestHighlights(ctx context.Context, after, through int64, quizSince time.Time, limit int32) ([]domain.FeedItem, error) {
	return decodeFeed(r.q.OldestHighlights(ctx, queries.OldestHighlightsParams{After: after, Through: through, QuizSince: quizSince, MaxRows: limit}))
}

// NewestHighlights is [Reader.OldestHighlights] from an id backwards.
func (r Reader) NewestHighlights(ctx context.Context, through int64, quizSince time.Time, limit int32) ([]domain.FeedItem, error) {
	return decodeFeed(r.q.NewestHighlights(ctx, queries.NewestHighlightsParams{Through: through, QuizSince: quizSince, MaxRows: limit}))
}

// TrimFeed deletes some of the oldest items that were stored before a time, none
// of them past an id, and reports whether it found any.
func (tx *Tx) TrimFeed(ctx context.Context, before time.Time, through int64) (bool, error) {
	const rowsAtOnce = 5000
	cut, err := tx.q.TrimFeed(ctx, queries.TrimFeedParams{Before: before, Through: through, MaxRows: rowsAtOnce})
	return cut > 0, err
}

// StartFeedSeason names the first season whose end the feed is to tell of, unless that has been done.
func (tx *Tx) StartFeedSeason(ctx context.Context, season int) {
	tx.check(tx.q.StartFeedSeason(ctx, int32(season)))
}

// LockFeedSeason locks and returns the first season whose end is not in the feed.
func (tx *Tx) LockFeedSeason(ctx context.Context) (int, error) {
	season, err := tx.q.LockFeedSeason(ctx)
	return int(season), err
}

// MoveFeedSeason replaces what [Tx.LockFeedSeason] returned.
func (tx *Tx) MoveFeedSeason(ctx context.Context, season int) {
	tx.check(tx.q.MoveFeedSeason(ctx, int32(season)))
}

// LockTracks keeps other transactions from setting a record on some tracks, named by their keys.
func (tx *Tx) LockTracks(ctx context.Context, tracks []string) {
	tx.check(tx.q.LockTracks(ctx, tracks))
}

func decodeFeed(rows []queries.Feed, err error) ([]domain.FeedItem, error) {
	return column(rows, func(row queries.Feed) domain.FeedItem {
		return domain.FeedItem{
			Cursor: domain.FeedCursor{ID: row.ID, Stamp: row.Stamp}, At: row.At, Kind: domain.FeedKind(row.Kind),
			Subject: row.Subject, Player: domain.PlayerID(orZero(row.Player)), Entry: int(row.Entry),
			FirstChange: row.FirstChange, LastChange: row.LastChange, Season: int(row.Season),
		}
	}), err
}
