package importer

import (
	"context"
	"slices"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/server/internal/client"
)

// A player is someone whom a file names by the studio's id.
type player struct {
	externalID string
	// pseudonym is empty where the server is to generate one.
	pseudonym string
	// named is the name that the file asks for, on namedOn.
	named   string
	namedOn Spot
	// account is empty for a deleted player, and in a dry run for a new one.
	account client.Account
	deleted bool
}

func isDeleted(p *player) bool { return p.deleted }

// erased reports whether a result of some time belongs to an account that the player has deleted. One without a time could.
func (p *player) erased(at time.Time) bool { return p.deleted || at.Before(p.account.RejoinedAt) }

// A roster gathers the players of a file.
type roster struct {
	job          *job
	column       column
	byID, byName map[string]*player
}

func (j *job) newRoster(c column) *roster {
	return &roster{j, c, map[string]*player{}, map[string]*player{}}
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
	case ro.job.IDsAsPseudonyms && p.named == "":
		ro.name(u, r, p, ro.column)
	}
	return p
}

// name gives a player the pseudonym in a cell. A result matters more than a name,
// so one that cannot be used is left to the server to generate.
func (ro *roster) name(u *unit, r row, p *player, c column) {
	named := r.text(c)
	if named == p.named {
		return
	}
	name, err := domain.CleanPseudonym(named)
	other := ro.byName[domain.FoldName(name)]
	// A pseudonym that the file gives replaces one that was copied from the id.
	if fromID := ro.job.IDsAsPseudonyms && p.named == p.externalID; p.named != "" && !fromID {
		if err != nil || name != p.pseudonym {
			u.fault(r.at, "%s %s has the pseudonym %s here and %s on %s; keep one", ro.column, quote(p.externalID), quote(named), quote(p.named), p.namedOn)
		}
		return
	}
	p.named, p.namedOn, p.pseudonym = named, r.at, ""
	if err == nil && !formulaError.MatchString(named) && (other == nil || other == p) {
		p.pseudonym, ro.byName[domain.FoldName(name)] = name, p
	}
}

// findAccounts gives each player the account that the server has for them, and returns those in order.
func (j *job) findAccounts(ctx context.Context, players []*player) ([]client.Account, error) {
	known, err := client.Accounts(ctx, j.api, externalIDs(players, func(*player) bool { return true }))
	for i, account := range known {
		players[i].account = account
	}
	return known, err
}

// register finds or creates each player's account. A dry run only counts the new ones.
func (j *job) register(ctx context.Context, players []*player) error {
	known, err := j.findAccounts(ctx, players)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(players, client.MaxBatch) {
		if err := j.registerBatch(ctx, batch); err != nil {
			return err
		}
	}
	var newcomers int
	var renamed []string
	for i, p := range players {
		if known[i].Id != "" || p.deleted {
			continue
		}
		if newcomers++; p.named != "" && p.pseudonym == "" {
			renamed = append(renamed, p.named)
		}
	}
	if newcomers > 0 {
		j.say("%s %s", j.did("registered", "register"), count(newcomers, "new player"))
	}
	if len(renamed) > 0 {
		j.warn("%s %s a generated pseudonym, since theirs is taken, looks like another or breaks the rules for names: %s",
			count(len(renamed), "new player"), j.did("got", "get"), some(renamed))
	}
	return nil
}

func (j *job) registerBatch(ctx context.Context, batch []*player) error {
	for !j.DryRun {
		reply, err := client.RegisterPlayers(ctx, j.api, slice.Map(batch, func(p *player) client.RegisterPlayerInput {
			return client.RegisterPlayerInput{ExternalId: p.externalID, Pseudonym: p.pseudonym}
		}))
		if err == nil {
			for i, account := range reply.RegisterPlayers.Accounts {
				batch[i].account, batch[i].deleted = account, account.Id == ""
			}
			for _, refused := range reply.RegisterPlayers.RefusedNames {
				batch[refused.Player].pseudonym = ""
			}
			break
		}
		i, reason := blamed(err, "players")
		if domain.CodeOf(err) != domain.CodeConflict || reason == "" || batch[i].pseudonym == "" {
			return err
		}
		batch[i].pseudonym = ""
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
