package engine

import "context"

// requireCurrent is the test for a stale copy. It calls read, which returns the
// batch of the copy that it read, or 0 if no copy is being served. The result is
// errLost unless that batch is at least the highest that this node knew of
// before the call. Those that it learns of during the call do not count, since
// they may have been applied after Redis answered.
func (e *Engine) requireCurrent(read func() (batch int64, err error)) error {
	known := e.knownBatch.Load()
	batch, err := read()
	if err != nil {
		return err
	}
	if batch == 0 || batch < known {
		return errLost
	}
	e.noteBatch(batch)
	return nil
}

// inspectCurrent is [Engine.inspect] for a caller that cannot use a stale copy.
func (e *Engine) inspectCurrent(ctx context.Context, commands ...command) (s state, replies reply, err error) {
	err = e.requireCurrent(func() (int64, error) {
		s, replies, err = e.inspect(ctx, commands...)
		if s.live == 0 {
			return 0, err
		}
		return s.batch, err
	})
	return s, replies, err
}

// noteBatch remembers that a batch has reached Redis.
func (e *Engine) noteBatch(batch int64) {
	for {
		known := e.knownBatch.Load()
		if batch <= known || e.knownBatch.CompareAndSwap(known, batch) {
			return
		}
	}
}
