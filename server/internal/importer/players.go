package importer

import (
	"context"
	"slices"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/client"
)

// A player is someone whom a file names by the studio's id.
type player struct {
	externalID string
	// pseudonym is empty where the server is to generate one.
	pseudonym string
	namedOn   int
	account   client.Account
}

// deleted reports whether the player deleted their account. Call it only after register.
func (p *player) deleted() bool { return p.account.Id == "" }

// A roster gathers the players of a file.
type roster struct {
	column          column
	idsAsPseudonyms bool
	byID, byName    map[string]*player
}

func (j *job) newRoster(c column) *roster {
	return &roster{c, j.IDsAsPseudonyms, map[string]*player{}, map[string]*player{}}
}

// enter returns the player of a row, or nil if the id is faulty.
func (ro *roster) enter(u *unit, r row) *player {
	id, ok := read(u, r, ro.column, parseID)
	if !ok {
		return nil
	}
	p := ro.byID[id]
	if p == nil {
		p = &player{externalID: id}
		ro.byID[id] = p
	}
	switch {
	case r.given("pseudonym") != "":
		ro.name(u, r, p, "pseudonym")
	case ro.idsAsPseudonyms && p.pseudonym == "":
		ro.name(u, r, p, ro.column)
	}
	return p
}

func (ro *roster) name(u *unit, r row, p *player, c column) {
	name, ok := read(u, r, c, parsePseudonym)
	if !ok || name == p.pseudonym {
		return
	}
	// A pseudonym that the file gives replaces one that was copied from the id.
	if p.pseudonym != "" && (!ro.idsAsPseudonyms || p.pseudonym != p.externalID) {
		u.fault(r.line, "%s %s has the pseudonym %s here and %s on line %d; keep one",
			ro.column, quote(p.externalID), quote(name), quote(p.pseudonym), p.namedOn)
		return
	}
	key := domain.FoldName(name)
	if other := ro.byName[key]; other != nil && other != p {
		u.fault(r.line, "%s %s would share the pseudonym %s with %s on line %d; pseudonyms are unique ignoring case, and ids are not",
			ro.column, quote(p.externalID), quote(name), quote(other.externalID), other.namedOn)
		return
	}
	p.pseudonym, p.namedOn, ro.byName[key] = name, r.line, p
}

// register finds or creates each player's account. A result matters more than
// a name, so a player whose pseudonym is taken gets a generated one.
func (j *job) register(ctx context.Context, players []*player) error {
	var renamed []string
	for batch := range slices.Chunk(players, client.MaxBatch) {
		for {
			registered, err := client.RegisterPlayers(ctx, j.api, mapped(batch, func(p *player) client.RegisterPlayerInput {
				return client.RegisterPlayerInput{ExternalId: p.externalID, Pseudonym: p.pseudonym}
			}))
			if err == nil {
				for i, account := range registered.RegisterPlayers.Accounts {
					batch[i].account = account
				}
				break
			}
			i, reason := blamed(err, "players")
			if domain.CodeOf(err) != domain.CodeConflict || reason == "" || batch[i].pseudonym == "" {
				return err
			}
			renamed = append(renamed, batch[i].pseudonym)
			batch[i].pseudonym = ""
		}
	}
	if len(renamed) > 0 {
		j.warn("%s got a generated pseudonym, since another account has theirs: %s", count(len(renamed), "new player"), some(renamed))
	}
	return nil
}

func externalIDs(players []*player, keep func(*player) bool) []string {
	var ids []string
	for _, p := range players {
		if keep(p) {
			ids = append(ids, p.externalID)
		}
	}
	return ids
}
