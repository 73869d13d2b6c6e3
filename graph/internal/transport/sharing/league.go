package sharing

import "time"

// watchLeague refreshes the live queries of the league's status, until shutdown.
// They ask no store, and must go on while a look at the races waits for one.
func (l *Live) watchLeague() {
	for {
		select {
		case <-time.After(l.cfg.QuickPoll):
		case <-l.life.Done():
			return
		}
		l.mu.Lock()
		for _, q := range l.queries {
			if q.op.FollowsLeague() {
				l.refresh(q)
			}
		}
		l.mu.Unlock()
	}
}
