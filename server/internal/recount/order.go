package recount

// InOrder returns races so that each comes after those that after lists for it,
// and otherwise stays as near as it can to where it was.
func InOrder(races []string, after map[string][]string) []string {
	ordered, placed := make([]string, 0, len(races)), make(map[string]bool, len(races))
	var place func(race string)
	place = func(race string) {
		if placed[race] {
			return
		}
		placed[race] = true
		for _, earlier := range after[race] {
			place(earlier)
		}
		ordered = append(ordered, race)
	}
	for _, race := range races {
		place(race)
	}
	return ordered
}
