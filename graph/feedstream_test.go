package graph

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/graph/internal/model"
)

// seasonFeed is a feed whose row n tells that season n has ended.
type seasonFeed struct {
	Record
	end, withdrawn, reads atomic.Int64
	down                  atomic.Bool
}

func (f *seasonFeed) NewestInFeed(context.Context) (domain.FeedCursor, error) {
	return domain.FeedCursor{ID: f.end.Load()}, nil
}

func (f *seasonFeed) FeedEnd(ctx context.Context) (domain.FeedCursor, error) {
	if f.down.Load() {
		return domain.FeedCursor{}, domain.Unavailable("the database", nil)
	}
	return f.NewestInFeed(ctx)
}

func (f *seasonFeed) HighlightsAfter(_ context.Context, after, end domain.FeedCursor, limit int32) (found []domain.Highlight, _ error) {
	f.reads.Add(1)
	for id := after.ID + 1; id <= end.ID && len(found) < int(limit); id++ {
		if id != f.withdrawn.Load() {
			item := domain.FeedItem{Cursor: domain.FeedCursor{ID: id}, Kind: domain.FeedSeasonEnded, Season: int(id)}
			found = append(found, domain.Highlight{FeedDetail: domain.FeedDetail{FeedItem: item}})
		}
	}
	return found, nil
}

func TestStreamsShareABurstAndASlowOneIsSentNothingThatWasWithdrawn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		feed := &seasonFeed{}
		feed.end.Store(1)
		r := subscriptionResolver{&resolver{league: feed, rules: domain.DefaultRules(), streamTurns: make(chan struct{}, streamReaders)}}
		streams := make([]<-chan *model.Highlight, 20)
		for i := range streams {
			streams[i], _ = r.Highlight(t.Context(), nil)
		}
		wantSeasons := func(stream <-chan *model.Highlight, first, last int32) {
			t.Helper()
			for want := first; want <= last; want++ {
				if got := (<-stream).Season.Number; got != want {
					t.Fatalf("got season %d, want %d", got, want)
				}
			}
		}

		synctest.Wait()
		feed.down.Store(true)
		feed.end.Store(251)
		time.Sleep(time.Minute)
		feed.down.Store(false)
		for _, stream := range streams[1:] {
			wantSeasons(stream, 2, 251)
		}
		if got := feed.reads.Load(); got != 3 {
			t.Errorf("250 highlights took %d reads, want one for each page of 100", got)
		}

		feed.withdrawn.Store(2)
		time.Sleep(time.Second)
		wantSeasons(streams[0], 3, 251)
	})
}
