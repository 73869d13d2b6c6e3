package league

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/singleflight"

	"github.com/pitboard/pitboard/server/internal/postgres"
)

// A catalogCache keeps the newest catalog. A caller brings the edition that it has
// just read, and gets a catalog of that one or of a later one. However fast the bank
// is edited, a caller waits for two loads at most: the one under way, and the next.
type catalogCache struct {
	// Readers share one load at a time, and so do writers. Writers never share a
	// reader's, which might be waiting for one of the connections that they hold.
	readers, writers singleflight.Group

	mu     sync.Mutex
	newest *catalog
	// Loads are numbered as they begin. begun is the last number, and kept is that of newest.
	begun, kept int
}

// A lister is [postgres.Reader.Listings].
type lister func(context.Context) ([]postgres.Listing, postgres.Edition, error)

func (c *catalogCache) forReader(ctx context.Context, r postgres.Reader, edition postgres.Edition) (*catalog, error) {
	return c.get(ctx, r.Listings, edition, &c.readers)
}

func (c *catalogCache) forWriter(ctx context.Context, tx *postgres.Tx, edition postgres.Edition) (*catalog, error) {
	return c.get(ctx, tx.Listings, edition, &c.writers)
}

func (c *catalogCache) get(ctx context.Context, list lister, edition postgres.Edition, loads *singleflight.Group) (*catalog, error) {
	c.mu.Lock()
	earlier := c.begun
	c.mu.Unlock()
	for {
		if found := c.find(edition, earlier); found != nil {
			return found, nil
		}
		own := false
		_, err, _ := loads.Do("", func() (any, error) {
			own = true
			if c.find(edition, earlier) != nil {
				return nil, nil // A load has ended since the caller looked.
			}
			return nil, c.load(ctx, list, edition)
		})
		// Another caller's load may have failed only because that caller left.
		if err != nil && own {
			return nil, err
		}
	}
}

// find returns the newest catalog, if it suits a caller who read an edition when
// so many loads had begun. A load that began later cannot have found an older edition.
func (c *catalogCache) find(edition postgres.Edition, earlier int) *catalog {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.newest != nil && (c.newest.edition == edition || c.kept > earlier) {
		return c.newest
	}
	return nil
}

func (c *catalogCache) load(ctx context.Context, list lister, wanted postgres.Edition) error {
	c.mu.Lock()
	c.begun++
	number := c.begun
	c.mu.Unlock()

	listings, edition, err := list(ctx)
	if err != nil {
		return err
	}
	loaded := newCatalog(cmp.Or(edition, wanted), listings)

	c.mu.Lock()
	defer c.mu.Unlock()
	if number > c.kept {
		c.newest, c.kept = loaded, number
	}
	return nil
}
