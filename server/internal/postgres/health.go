package postgres

import (
	"cmp"
	"context"
	"time"
)

// BoardLag returns the age of the oldest write that is not on the boards, or zero.
func (r Reader) BoardLag(ctx context.Context) (time.Duration, error) {
	players, playersErr := r.q.Progress(ctx, playerFamily.name)
	creatures, creaturesErr := r.q.Progress(ctx, creatureFamily.name)
	return time.Duration(max(players.LagSeconds, creatures.LagSeconds, 0) * float64(time.Second)), cmp.Or(playersErr, creaturesErr)
}
