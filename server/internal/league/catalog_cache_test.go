package league

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/pitboard/pitboard/server/internal/postgres"
)

// slowBank is a bank whose edition is a count of its edits. A load ends when it is told to.
type slowBank struct {
	edits, loads atomic.Int32
	finish       chan struct{}
}

func (b *slowBank) edit() postgres.Edition { return postgres.Edition{byte(b.edits.Add(1))} }

func (b *slowBank) list(context.Context) ([]postgres.Listing, postgres.Edition, error) {
	b.loads.Add(1)
	edition := postgres.Edition{byte(b.edits.Load())}
	<-b.finish
	return nil, edition, nil
}

func TestABurstOfEditsCostsTwoLoadsAndNobodyGetsAnOlderEdition(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, bank := new(catalogCache), &slowBank{finish: make(chan struct{})}
		var callers sync.WaitGroup
		for range 20 {
			read := bank.edit()
			callers.Go(func() {
				if got := must(cache.get(t.Context(), bank.list, read, &cache.writers)).edition; got[0] < read[0] {
					t.Errorf("a caller who read edition %d got edition %d", read[0], got[0])
				}
			})
			synctest.Wait()
		}
		for loads := int32(1); loads <= 2; loads++ {
			if got := bank.loads.Load(); got != loads {
				t.Errorf("%d loads have begun, want %d", got, loads)
			}
			bank.finish <- struct{}{}
			synctest.Wait()
		}
		close(bank.finish)
		callers.Wait()
		if got := bank.loads.Load(); got != 2 {
			t.Errorf("20 edits cost %d loads, want 2", got)
		}
	})
}

func TestASlowLoadDoesNotReplaceALaterOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, bank := new(catalogCache), &slowBank{finish: make(chan struct{})}
		go func() { must(cache.get(t.Context(), bank.list, bank.edit(), &cache.readers)) }()
		synctest.Wait()

		later, loads := bank.edit(), 0
		quick := func(context.Context) ([]postgres.Listing, postgres.Edition, error) { loads++; return nil, later, nil }
		must(cache.get(t.Context(), quick, later, &cache.writers))
		close(bank.finish)
		synctest.Wait()
		if must(cache.get(t.Context(), quick, later, &cache.writers)); loads != 1 {
			t.Errorf("the later edition was loaded %d times", loads)
		}
	})
}
