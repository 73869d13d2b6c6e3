package postgres

import (
	"context"
	"time"
)

// BoardLag returns the age of the oldest write that is not on the boards, or zero.
func (r Reader) BoardLag(ctx context.Context) (time.Duration, error) {
	row, err := r.q.Progress(ctx)
	return time.Duration(max(row.LagSeconds, 0) * float64(time.Second)), err
}
