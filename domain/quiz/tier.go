package quiz

// Tier is the named band of a rating.
type Tier int

// The tiers, lowest first. A provisional rating has NoTier.
const (
	NoTier Tier = iota
	Rookie
	ClubDriver
	GentlemanDriver
	Pro
	WorksDriver
	GrandMaster
)

var tierNames = [...]struct{ code, title string }{
	Rookie:          {"ROOKIE", "Rookie"},
	ClubDriver:      {"CLUB_DRIVER", "Club Driver"},
	GentlemanDriver: {"GENTLEMAN_DRIVER", "Gentleman Driver"},
	Pro:             {"PRO", "Pro"},
	WorksDriver:     {"WORKS_DRIVER", "Works Driver"},
	GrandMaster:     {"GRAND_MASTER", "Grand Master"},
}

// String returns the tier's name in the API, such as CLUB_DRIVER. It is empty for NoTier.
func (t Tier) String() string { return tierNames[t].code }

// Title returns the tier's name as people read it.
func (t Tier) Title() string { return tierNames[t].title }

// Foot returns the lowest rating of a tier. For Rookie, which has none, it is
// the rating at which the tier's chances are quoted.
func (r Rules) Foot(tier Tier) float64 {
	t := r.Tiers
	return [...]float64{
		Rookie: t.Rookie, ClubDriver: t.ClubDriver, GentlemanDriver: t.GentlemanDriver,
		Pro: t.Pro, WorksDriver: t.WorksDriver, GrandMaster: t.GrandMaster,
	}[tier]
}

// Tier returns the tier of a rating, which is NoTier while it is provisional.
func (r Rules) Tier(rating Rating) Tier {
	if r.Provisional(rating) {
		return NoTier
	}
	tier := GrandMaster
	for tier > Rookie && rating.Value < r.Foot(tier) {
		tier--
	}
	return tier
}

// TierChance returns the chance of a right answer, at a tier's lowest rating, to a new
// four-option question.
func (r Rules) TierChance(tier Tier, estimate Estimate) float64 {
	const options = 4
	return r.Expected(r.Foot(tier), r.StartingDifficulty(estimate).Logits, options)
}
