package demo

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

const (
	meanSkill, skillSpread = 1500, 230
	// pointsPerLogit is the scale of a rating: a lead of this much makes the odds of winning a duel e (2.72) to 1.
	pointsPerLogit = 173.72
	// pointsPerCardPoint is the skill that a point of a creature's mean stat adds. It puts the mount advantage in its target band.
	pointsPerCardPoint = 6
	// stableSize is more than one, because with a single creature a pilot's rating would
	// include its strength, and no mount advantage could be measured.
	stableSize       = 2
	retirementChance = 0.015
)

var (
	creatureHeads = strings.Fields(`Ash Bramble Cinder Dune Ember Fen Gale Haze Iron Jade Kelp Loam Moss Night Onyx Quill Reed Slate Thorn
		Amber Birch Chalk Drift Echo Flint Gloom Heath Ivory Lichen Mist Nettle Ochre Peat Rime Soot Tide Umber`)
	creatureTails = strings.Fields(`strider hopper skitter loper bounder scuttle dasher prowler vaulter glider trotter stalker darter wader creeper runner paddler`)
	feet          = client.AllFoot
)

type track struct {
	name    string
	usualMs float64
}

var tracks = []track{
	{"Salt Flats", 48_000}, {"Glacier Switchbacks", 96_000}, {"Mangrove Crossing", 83_000},
	{"Basalt Steps", 121_000}, {"Canyon Gaps", 67_000}, {"The Long Moor", 174_000},
}

// A pilot is a player of known skill, on the scale of ratings.
type pilot struct {
	id     string
	skill  float64
	stable []mount
}

// A mount is a pilot on one of their creatures.
type mount struct {
	client.EntryInput
	// strength is the pilot's skill with the creature's edge.
	strength float64
}

// saddle has each pilot choose a creature.
func saddle(chance *rand.Rand, pilots []*pilot) []mount {
	mounts := make([]mount, len(pilots))
	for i, p := range pilots {
		mounts[i] = pick(chance, p.stable)
	}
	return mounts
}

// recruit registers n pilots and their creatures, and returns the best first.
func recruit(ctx context.Context, api *client.Client, chance *rand.Rand, n int) ([]*pilot, error) {
	players, err := registerPeople(ctx, api, 0, n)
	if err != nil {
		return nil, err
	}
	creatures, ids := make([]client.RegisterCreatureInput, n*stableSize), make([]string, n*stableSize)
	for i := range creatures {
		ids[i] = fmt.Sprintf("specimen-%d", i+1)
		name := creatureHeads[i%len(creatureHeads)] + creatureTails[i%len(creatureTails)]
		creatures[i] = client.RegisterCreatureInput{Id: ids[i], Name: name, Owner: players[i/stableSize], Genome: newGenome(chance)}
	}
	for batch := range slices.Chunk(creatures, client.MaxBatch) {
		if _, err := client.RegisterCreatures(ctx, api, batch); err != nil {
			return nil, err
		}
	}
	registered, err := client.Creatures(ctx, api, ids)
	if err != nil {
		return nil, err
	}
	pilots := make([]*pilot, n)
	for i, id := range players {
		pilots[i] = &pilot{id: id, skill: meanSkill + skillSpread*chance.NormFloat64()}
	}
	for i, c := range registered {
		p := pilots[i/stableSize]
		p.stable = append(p.stable, mount{client.EntryInput{Player: p.id, Creature: ids[i]}, p.skill + pointsPerCardPoint*meanCard(c)})
	}
	slices.SortFunc(pilots, func(a, b *pilot) int { return cmp.Compare(b.skill, a.skill) })
	return pilots, nil
}

func newGenome(chance *rand.Rand) *client.GenomeInput {
	gene := func() float64 { return math.Round(100*chance.Float64()) / 100 }
	return &client.GenomeInput{
		Len: gene(), Fib: gene(), Met: gene(), Sta: gene(), Tor: gene(), Jnt: gene(), Gir: gene(), Ten: gene(), Mas: gene(),
		Legs: 2 + chance.IntN(5), Foot: pick(chance, feet),
	}
}

func meanCard(c *client.StoredCreature) float64 {
	if c == nil {
		return 0
	}
	card := c.Specimen.Card
	return (card.Spd + card.Acc + card.Stm + card.Stb + card.Agi + card.Trc + card.Jmp + card.Eff) / 8
}

// runRace returns a result for each pilot. Luck follows Gumbel's distribution,
// which makes every duel's odds those that the rating system assumes.
func runRace(chance *rand.Rand, on track, field []mount) []client.ResultInput {
	results := make([]client.ResultInput, len(field))
	showing := make([]float64, len(field))
	var finishers []int
	for i, m := range field {
		results[i].Status = client.FinishStatusDnf
		showing[i] = m.strength - pointsPerLogit*math.Log(chance.ExpFloat64())
		if chance.Float64() >= retirementChance {
			finishers = append(finishers, i)
		}
	}
	slices.SortFunc(finishers, func(a, b int) int { return cmp.Compare(showing[b], showing[a]) })
	for ahead, i := range finishers {
		// A hundred points take about 1% off the time. Adding the place makes every time differ.
		ms := int(on.usualMs*math.Exp((meanSkill-showing[i])/10_000)) + ahead
		results[i] = client.ResultInput{Status: client.FinishStatusFinished, Position: ahead + 1, TimeMs: ms}
	}
	return results
}
