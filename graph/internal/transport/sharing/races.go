package sharing

import "time"

// watchRaces refreshes the live queries whose races have changed, until shutdown.
// One question covers all of them, and a race that stands still is not run again.
func (l *Live) watchRaces() {
	for {
		select {
		case <-time.After(l.cfg.QuickPoll):
		case <-l.life.Done():
			return
		}
		var watching []*liveQuery
		var races []string
		l.mu.Lock()
		for _, q := range l.queries {
			if q.race != "" {
				watching, races = append(watching, q), append(races, q.race)
			}
		}
		l.mu.Unlock()
		if len(races) == 0 {
			continue
		}

		// If the versions cannot be read, running the queries waits for the store or reports the fault.
		versions, _ := l.cfg.RaceVersions(l.life, races)
		l.mu.Lock()
		for _, q := range watching {
			if q.version != versions[q.race] {
				q.version = versions[q.race]
				l.refresh(q)
			}
		}
		l.mu.Unlock()
	}
}
