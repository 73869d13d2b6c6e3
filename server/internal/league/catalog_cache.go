package league

import (
	"cmp"
	"context"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A catalogCache keeps the catalog that was loaded last. A caller brings the
// edition that it has just read, and gets a catalog of that one or of a later one.
type catalogCache struct {
	last atomic.Pointer[catalog]
	// Callers who need the same edition share one load. Writers never share a
	// reader's, which might be waiting for one of the connections that they hold.
	readers, writers singleflight.Group
}

func (c *catalogCache) forReader(ctx context.Context, r postgres.Reader, edition postgres.Edition) (*catalog, error) {
	return c.get(ctx, r, edition, &c.readers)
}

func (c *catalogCache) forWriter(ctx context.Context, tx *postgres.Tx, edition postgres.Edition) (*catalog, error) {
	return c.get(ctx, tx.Reader, edition, &c.writers)
}

func (c *catalogCache) get(ctx context.Context, r postgres.Reader, edition postgres.Edition, loads *singleflight.Group) (*catalog, error) {
	for {
		if last := c.last.Load(); last != nil && last.edition == edition {
			return last, nil
		}
		own := false
		loaded, err, _ := loads.Do(string(edition[:]), func() (any, error) {
			own = true
			return c.load(ctx, r, edition)
		})
		// Another caller's load may have failed only because that caller left.
		if err == nil || own {
			bank, _ := loaded.(*catalog)
			return bank, err
		}
	}
}

func (c *catalogCache) load(ctx context.Context, r postgres.Reader, wanted postgres.Edition) (*catalog, error) {
	listings, edition, err := r.Listings(ctx)
	if err != nil {
		return nil, err
	}
	loaded := newCatalog(cmp.Or(edition, wanted), listings)
	c.last.Store(loaded)
	return loaded, nil
}
