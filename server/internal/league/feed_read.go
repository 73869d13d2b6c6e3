package league

import (
	"cmp"
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// feedEnd is the last answer of [League.FeedEnd].
type feedEnd struct {
	// turn holds an item while a caller is asking, and guards the rest.
	turn    chan struct{}
	askedAt time.Time
	cursor  domain.FeedCursor
}

// FeedEnd returns a cursor up to which the feed is complete. It is past every
// item that had committed when it was called.
//
// Writers draw ids without waiting for each other, and so commit out of order. This
// notes the newest row, and waits for those who may still commit an earlier one.
// Callers who arrive meanwhile share the next answer.
func (l *League) FeedEnd(ctx context.Context) (domain.FeedCursor, error) {
	called, end := time.Now(), &l.feedEnd
	select {
	case end.turn <- struct{}{}:
		defer func() { <-end.turn }()
	case <-ctx.Done():
		return domain.FeedCursor{}, interrupted(ctx)
	}
	if end.askedAt.After(called) {
		return end.cursor, nil
	}

	askedAt := time.Now()
	newest, err := l.NewestInFeed(ctx)
	if err == nil && newest != end.cursor {
		err = l.AwaitFeedWriters(ctx)
	}
	if err == nil {
		end.askedAt, end.cursor = askedAt, newest
	}
	return newest, err
}

// Feed returns the first items past one cursor, up to and including one that [League.FeedEnd] gave.
func (l *League) Feed(ctx context.Context, after, end domain.FeedCursor, limit int32) ([]domain.FeedDetail, error) {
	items, err := l.FeedItems(ctx, after.ID, end.ID, limit)
	if err == nil {
		err = l.CheckCursors(ctx, after, end)
	}
	if err != nil {
		return nil, err
	}
	return l.details(ctx, items)
}

// HighlightsAfter is [League.Feed] for highlights.
func (l *League) HighlightsAfter(ctx context.Context, after, end domain.FeedCursor, limit int32) ([]domain.Highlight, error) {
	found, err := l.highlights(ctx, after.ID, limit, func(past int64, quizSince time.Time, rows int32) ([]domain.FeedItem, error) {
		return l.OldestHighlights(ctx, past, end.ID, quizSince, rows)
	})
	if err != nil {
		return nil, err
	}
	return found, l.CheckCursors(ctx, after, end)
}

// HighlightsBefore is [League.HighlightsAfter] with the newest first. The zero cursor starts at the end.
func (l *League) HighlightsBefore(ctx context.Context, before, end domain.FeedCursor, limit int32) ([]domain.Highlight, error) {
	found, err := l.highlights(ctx, cmp.Or(before.ID, end.ID+1), limit, func(past int64, quizSince time.Time, rows int32) ([]domain.FeedItem, error) {
		return l.NewestHighlights(ctx, past-1, quizSince, rows)
	})
	if err != nil {
		return nil, err
	}
	return found, l.CheckCursors(ctx, before, end)
}

// highlights reads pages of items past an id, until it has enough that may be shown or none is left.
func (l *League) highlights(
	ctx context.Context, past int64, limit int32, page func(past int64, quizSince time.Time, rows int32) ([]domain.FeedItem, error),
) (found []domain.Highlight, _ error) {
	now := l.now()
	for rows := limit; len(found) < int(limit); rows = domain.MaxBatch {
		items, err := page(past, l.rules.Quiz.PublicSince(now), rows)
		if err != nil {
			return nil, err
		}
		shown, err := l.shown(ctx, items, now)
		if err != nil {
			return nil, err
		}
		if found = append(found, shown...); len(items) < int(rows) {
			break
		}
		past = items[len(items)-1].Cursor.ID
	}
	return found[:min(len(found), int(limit))], nil
}

// shown returns those of the items that are highlights for anyone to see.
func (l *League) shown(ctx context.Context, items []domain.FeedItem, now time.Time) (shown []domain.Highlight, _ error) {
	details, err := l.details(ctx, items)
	if err != nil || len(details) == 0 {
		return nil, err
	}
	named, err := l.Paddock(ctx, each(details, domain.FeedDetail.Names))
	if err != nil {
		return nil, err
	}
	for _, d := range details {
		if h, ok := l.rules.Highlight(d, named.Loaded, now); ok {
			shown = append(shown, h)
		}
	}
	return shown, nil
}

// details loads the races and the rating changes of items.
func (l *League) details(ctx context.Context, items []domain.FeedItem) ([]domain.FeedDetail, error) {
	if len(items) == 0 {
		return nil, nil
	}
	races, err := l.Races(ctx, each(items, domain.FeedItem.RaceID))
	if err != nil {
		return nil, err
	}
	var ids []domain.ChangeID
	details := each(items, func(item domain.FeedItem) domain.FeedDetail {
		d := domain.FeedDetail{FeedItem: item}
		if race, found := races[item.RaceID()]; found {
			d.Race = &race
		}
		ids = append(ids, d.ChangeIDs()...)
		return d
	})

	changes, err := l.RatingChanges(ctx, ids)
	for i, d := range details {
		for _, id := range d.ChangeIDs() {
			if change, kept := changes[id]; kept {
				details[i].Changes = append(details[i].Changes, change)
			}
		}
	}
	return details, err
}
