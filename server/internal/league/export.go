package league

import (
	"context"

	"github.com/pitboard/pitboard/domain"
)

// Export returns one page, of about size bytes, of all that is stored about a player.
func (l *League) Export(ctx context.Context, id domain.PlayerID, page int32, size int) (string, error) {
	return l.store.Export(ctx, id, page, size)
}
