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
		var watching []*group
		var races []string
		l.mu.Lock()
		for _, g := range l.groups {
			if g.race != "" {
				watching, races = append(watching, g), append(races, g.race)
			}
		}
		l.mu.Unlock()
		if len(races) == 0 {
			continue
		}

		// If the versions cannot be read, running the queries waits for the store or reports the fault.
		versions, _ := l.cfg.RaceVersions(l.life, races)
		l.mu.Lock()
		for _, g := range watching {
			if g.version != versions[g.race] {
				g.version = versions[g.race]
				l.refresh(g)
			}
		}
		l.mu.Unlock()
	}
}
