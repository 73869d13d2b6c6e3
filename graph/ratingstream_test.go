package graph

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pitboard/pitboard/domain"
)

// slowRecord holds one player with one change, and answers once it is let go.
type slowRecord struct {
	Record
	asked atomic.Int32
	letGo chan struct{}
}

func (r *slowRecord) Players(context.Context, []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	r.asked.Add(1)
	<-r.letGo
	return map[domain.PlayerID]domain.Player{1: {ID: 1, Sequence: 1}}, nil
}

func (r *slowRecord) ChangesBetween(context.Context, domain.Feed, int32, int32, int32) ([]domain.RatingChange, error) {
	return []domain.RatingChange{{Player: 1, Sequence: 1}}, nil
}

func TestACrowdOfStreamsTakesTurnsAtTheDatabaseAndAStalledOneHoldsNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const crowd = 100
		record := &slowRecord{letGo: make(chan struct{})}
		r := &resolver{league: record, streamTurns: make(chan struct{}, streamReaders)}
		for range crowd {
			// Nobody receives from these streams, so each stalls on its first change.
			s := &ratingStream{resolver: r, feed: domain.Feed{Player: 1, Public: true}}
			go func() { _ = s.catchUp(t.Context()) }()
		}

		synctest.Wait()
		if got := record.asked.Load(); got != streamReaders {
			t.Errorf("%d streams read at once, want %d", got, streamReaders)
		}
		close(record.letGo)
		synctest.Wait()
		if got := record.asked.Load(); got != crowd {
			t.Errorf("%d of %d streams got a turn", got, crowd)
		}
	})
}

// silentRecord never answers.
type silentRecord struct{ Record }

func (silentRecord) Players(ctx context.Context, _ []domain.PlayerID) (map[domain.PlayerID]domain.Player, error) {
	<-ctx.Done()
	return nil, ctx.Err()
}

func TestReadOfASilentDatabaseEndsAsAnOutageAndGivesItsTurnBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &resolver{league: silentRecord{}, streamTurns: make(chan struct{}, streamReaders)}
		began := time.Now()
		err := (&ratingStream{resolver: r}).catchUp(t.Context())
		if domain.CodeOf(err) != domain.CodeUnavailable || time.Since(began) != 15*time.Second || len(r.streamTurns) > 0 {
			t.Errorf("got %v after %v, with %d turns held; want UNAVAILABLE after 15s, and none", err, time.Since(began), len(r.streamTurns))
		}
	})
}
