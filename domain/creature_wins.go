package domain

// SeasonWins counts a creature's wins in rated races, in the latest season in which it has had one.
type SeasonWins struct {
	Season, Count int
}

// Add counts wins in a season, or takes them back if they are negative. Those of
// an earlier season change nothing, since its board has ended.
func (w SeasonWins) Add(season, wins int) SeasonWins {
	switch {
	case season == w.Season:
		w.Count += wins
	case season > w.Season && wins > 0:
		w = SeasonWins{Season: season, Count: wins}
	}
	return w
}
