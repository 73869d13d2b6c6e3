package demo

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/pitboard/pitboard/server/internal/client"
)

var (
	handleHeads = strings.Fields(`Apex Turbo Nitro Neon Rusty Velvet Cosmic Gravel Chrome Static Midnight Copper
		Drifting Feral Lunar Pixel Rogue Salty Sonic Thunder Vapor Wobbly Zesty Frosty Molten Sneaky Quantum Dusty Hyper`)
	handleTails = strings.Fields(`Otter Gasket Comet Piston Mantis Chicane Walrus Sprocket Gecko Hairpin Badger Clutch
		Narwhal Kerb Yak Camshaft Puffin Slick Moth Flywheel Lemur Spoiler Squid Dynamo Wombat Throttle Newt Hubcap Ibex Magneto Tapir`)

	// Some choose no country or club, and some countries are more common than others.
	countries = append(strings.Fields(`FR FR FR GB GB US US US DE DE IT IT JP JP BR BR ES NL FI AU CA MX KR IN ZA SE`), "", "")
	clubs     = []string{"Late Brakers", "Gravel Trap Society", "Six Legs Good", "Slipstream Union", "Night Paddock", "Tripod Works", "", "", ""}
)

// newPerson returns the nth invented player. No two have the same pseudonym.
func newPerson(n int) client.RegisterPlayerInput {
	chance := newChance(uint64(n) + 1000)
	// The lists' lengths share no factor, so every pair comes once before any comes again.
	pseudonym := handleHeads[n%len(handleHeads)] + handleTails[n%len(handleTails)]
	if lap := n / (len(handleHeads) * len(handleTails)); lap > 0 {
		pseudonym += strconv.Itoa(lap + 1)
	}
	return client.RegisterPlayerInput{
		ExternalId: fmt.Sprintf("demo-%d", n),
		Pseudonym:  pseudonym,
		Country:    pick(chance, countries),
		Club:       pick(chance, clubs),
	}
}

// registerPeople returns the player ids of count people, from the first on.
func registerPeople(ctx context.Context, api *client.Client, first, count int) ([]string, error) {
	people := make([]client.RegisterPlayerInput, count)
	for i := range people {
		people[i] = newPerson(first + i)
	}
	var ids []string
	for batch := range slices.Chunk(people, client.MaxBatch) {
		registered, err := client.RegisterPlayers(ctx, api, batch)
		if err != nil {
			return nil, err
		}
		for _, account := range registered.RegisterPlayers.Accounts {
			ids = append(ids, account.Id)
		}
	}
	return ids, nil
}
