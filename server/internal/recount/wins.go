package recount

// Winners returns the creatures that won the race, and none if it is not rated.
func (s *Sheet) Winners() []string {
	var winners []string
	pilots := 0
	for i, place := range s.Places() {
		if e := s.Entries[i]; e.Player != 0 && !e.Struck {
			if pilots++; place == 1 && e.Creature != "" {
				winners = append(winners, e.Creature)
			}
		}
	}
	if pilots < 2 {
		return nil
	}
	return winners
}
