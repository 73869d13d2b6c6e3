package quiz

// Mode is a kind of round.
type Mode string

// The modes, by their names in the API.
const (
	Daily    Mode = "DAILY"
	Practice Mode = "PRACTICE"
	Extended Mode = "EXTENDED"
	Duel     Mode = "DUEL"
	Custom   Mode = "CUSTOM"
	Shared   Mode = "SHARED"
	Archive  Mode = "ARCHIVE"
	RoadBook Mode = "ROAD_BOOK"
	Relaxed  Mode = "RELAXED"
)

// Rated reports whether answers given in the mode can count.
func (m Mode) Rated() bool { return m == Daily || m == Practice || m == Extended }

// Length returns how many questions are drawn for a round, if the bank has
// that many. Duels and shared rounds draw none: they repeat another round.
func (r Rules) Length(mode Mode) int {
	switch mode {
	case Daily, Archive:
		return r.Rounds.Daily
	case Practice:
		return r.Rounds.Practice
	case Extended:
		return r.Rounds.Extended
	default:
		return r.Rounds.Unrated
	}
}
