package league

import "context"

// countedRaces is where [League.RaceCount] stops. It is there to show a new studio that results arrive.
const countedRaces = 1000

// DatabaseAvailable reports whether PostgreSQL answered, and took writes, when it was last asked.
func (l *League) DatabaseAvailable() bool { return l.store.Ready() }

// RaceCount returns how many races had finished at the last [League.RefreshRaceCount].
func (l *League) RaceCount() int32 { return l.raceCount.Load() }

// RefreshRaceCount counts the finished races, unless there are enough already.
func (l *League) RefreshRaceCount(ctx context.Context) error {
	if l.RaceCount() == countedRaces {
		return nil
	}
	count, err := l.CountRaces(ctx, countedRaces)
	if err == nil {
		l.raceCount.Store(count)
	}
	return err
}
