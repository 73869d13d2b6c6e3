package accounts

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/feed"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/players"
	"github.com/pitboard/pitboard/server/league/racelog"
	"github.com/pitboard/pitboard/server/league/races"
	"github.com/pitboard/pitboard/server/league/standings"
)

// All that deleting a player does is in this file and erase.sql. It takes three steps.
// The first erases what is theirs. The second, forgetting, passes their past races and places to
// a stand-in, since those must still be rated and ranked again for the sake of their opponents.
// The third, a day later, unties the two. Until then a late result reaches the stand-in.
// Only the index for searches follows by itself, as it does any change of a profile.

const (
	// forgetsPerStep bounds the players whom one transaction erases or forgets.
	forgetsPerStep = 20
	// entryTime is how long a new account waits for its token to be used.
	entryTime = 24 * time.Hour
	// namesPerStatement keeps a regular expression small enough for PostgreSQL to compile quickly.
	namesPerStatement = 50
)

// Erase deletes an account for good. The bare id and the hash of the
// studio's id stay, so that no late result or repeated import brings it back.
func (s *Service) Erase(ctx context.Context, id domain.PlayerID) error {
	return s.eraseIf(ctx, id, func(context.Context, *pg.Tx, domain.Player) (bool, error) { return true, nil })
}

// eraseIf calls decide once the player is locked.
func (s *Service) eraseIf(ctx context.Context, id domain.PlayerID, decide func(context.Context, *pg.Tx, domain.Player) (bool, error)) error {
	known, err := players.ByID(ctx, s.db.Reader, []domain.PlayerID{id})
	if err = cmp.Or(err, s.standings.AwaitMonth(ctx, known[id])); err != nil {
		return err
	}
	var erased bool
	err = s.db.Write(ctx, func(ctx context.Context, tx *pg.Tx) error {
		locked, err := players.Lock(ctx, tx, []domain.PlayerID{id})
		p, found := locked[id]
		switch erased = p.Deleted; {
		case !found:
			return cmp.Or(err, domain.NoSuchPlayer("player", id.String()))
		case erased:
			return nil
		}
		if erased, err = decide(ctx, tx, p); !erased || err != nil {
			return err
		}
		return s.erase(ctx, tx, p)
	})
	if !erased || err != nil {
		return err
	}
	// This is a transaction of its own, or the id that PostgreSQL stamps on its rows (xmin) would tie the
	// stand-in to the player for good. If it fails, or a recount is running, [Service.ForgetDeleted] does it later.
	_, _ = racelog.Hold(ctx, s.db, func(ctx context.Context, tx *pg.Tx) error { return s.forget(ctx, tx, id) })
	return nil
}

// erase needs the player locked.
func (s *Service) erase(ctx context.Context, tx *pg.Tx, p domain.Player) error {
	id := p.ID
	waysBack, err := s.waysBack(ctx, tx, p)
	if err != nil {
		return err
	}
	names, err := otherNames(ctx, tx, p)
	if err != nil {
		return err
	}
	audit.Log(ctx, tx, staff.ActOn(id, staff.Facts{"deleted": false}, staff.Facts{"deleted": true}))
	s.leaveRemains(ctx, tx, p, waysBack...)
	tx.Check(tx.KeepLastSeason(ctx, int64(id)))
	tx.Check(tx.Tombstone(ctx, queries.TombstoneParams{ID: int64(id), Now: tx.Now()}))
	dropIdentities(ctx, tx, id)
	eraseBelongings(ctx, tx, []domain.PlayerID{id}, names...)
	tx.Check(tx.QueueToForget(ctx, int64(id)))
	tx.Touch(ctx, true, id)
	return nil
}

// waysBack returns the hashes under which a player could get a new account.
func (s *Service) waysBack(ctx context.Context, tx *pg.Tx, p domain.Player) (hashes [][]byte, _ error) {
	if p.ExternalID != "" {
		hashes = append(hashes, []byte(s.externalHash(p.ExternalID)))
	}
	own, err := linksOf(ctx, tx, p.ID)
	for _, l := range own {
		if l.works { // A suspended one may be a thief's.
			hashes = append(hashes, l.Hash)
		}
	}
	return hashes, err
}

// ClearUnentered deletes the accounts whose token has gone unused since their sign-up a day ago,
// as when its reply was lost. It keeps those for which the studio has stored anything.
func (s *Service) ClearUnentered(ctx context.Context) error {
	return s.db.Drain(ctx, forgetsPerStep, func(ctx context.Context, tx *pg.Tx) (int, error) {
		due, err := tx.TakeUnentered(ctx, queries.TakeUnenteredParams{Before: tx.Now().Add(-entryTime), MaxRows: forgetsPerStep})
		for _, row := range due {
			if !row.InUse {
				err = cmp.Or(err, s.erase(ctx, tx, domain.Player{ID: domain.PlayerID(row.ID)}))
			}
		}
		return len(due), err
	})
}

// ClearGuests deletes the guests who have been away for longer than absence. They have no races, so no row
// stays. It keeps an excluded guest, since nothing would tie the exclusion to the guest that took their place.
func (s *Service) ClearGuests(ctx context.Context, absence time.Duration) error {
	absent := queries.DeleteAbsentGuestsParams{SeenBefore: s.db.Now().Add(-absence), MaxRows: guestsPerSweep}
	if err := s.StoreGuestVisits(ctx); err != nil {
		return err
	}
	return s.db.Drain(ctx, guestsPerSweep, func(ctx context.Context, tx *pg.Tx) (int, error) {
		guests, err := tx.DeleteAbsentGuests(ctx, absent)
		eraseBelongings(ctx, tx, pg.PlayerIDs(guests))
		tx.Check(tx.DeleteGuestEntrants(ctx, guests))
		return len(guests), err
	})
}

// eraseBelongings takes any names that the players have besides their ids and pseudonyms.
func eraseBelongings(ctx context.Context, tx *pg.Tx, ids []domain.PlayerID, names ...staff.Name) {
	if len(ids) == 0 {
		return
	}
	tx.Check(tx.EraseBelongings(ctx, pg.Int64s(ids)))
	// This comes last. By now the transaction has waited for any transfer of the
	// player's creatures, which does not lock the seller, and so sees that entry too.
	for _, id := range ids {
		tx.Check(tx.RedactAuditLog(ctx, int64(id)))
		tx.AddToFeed(feed.Item{Kind: feed.PlayerDeleted, Player: id})
		names = append(names, staff.Name{Text: id.String()})
	}
	pseudonyms, err := tx.TakePseudonyms(ctx, pg.Int64s(ids))
	tx.Check(err)
	for _, held := range pseudonyms {
		names = append(names, staff.Name{Text: held.Pseudonym, Since: held.Since})
	}
	eraseNames(ctx, tx, names)
}

// eraseNames takes names out of all stored reasons and notes.
func eraseNames(ctx context.Context, tx *pg.Tx, names []staff.Name) {
	names = slices.DeleteFunc(names, func(n staff.Name) bool { return n.Text == "" })
	for i, n := range names {
		if n.Everyday() {
			names[i].Since = fromNow(tx)
		}
	}
	// The longest come first, or a name that starts another would leave the rest of that one.
	slices.SortFunc(names, func(a, b staff.Name) int { return len(b.Text) - len(a.Text) })
	for some := range slices.Chunk(names, namesPerStatement) {
		patterns := slice.Map(some, staff.Name.Pattern)
		tx.Check(tx.EraseNames(ctx, queries.EraseNamesParams{
			Patterns: patterns, AnyPattern: strings.Join(patterns, "|"), Since: slice.Map(some, func(n staff.Name) time.Time { return n.Since }),
		}))
	}
}

// fromNow is the time of a name that means a player only in the reason of their deletion.
func fromNow(tx *pg.Tx) time.Time { return tx.Now().Truncate(time.Microsecond) }

// dropIdentities unlinks those of the players who are deleted and not excluded.
// So an identity outlasts its account for as long as an exclusion does.
func dropIdentities(ctx context.Context, tx *pg.Tx, ids ...domain.PlayerID) {
	tx.Check(tx.DropIdentities(ctx, pg.Int64s(ids)))
}

// otherNames returns the names of a locked player, besides their id and pseudonyms. Others share their club.
func otherNames(ctx context.Context, tx *pg.Tx, p domain.Player) ([]staff.Name, error) {
	rows, err := tx.OtherBarredNames(ctx, int64(p.ID))
	barred := slice.Map(rows, func(row queries.OtherBarredNamesRow) staff.Name { return staff.Name{Text: row.Name, Since: row.Since} })
	return append(barred, staff.Name{Text: p.ExternalID}, staff.Name{Text: p.Club, Since: fromNow(tx)}), err
}

// ForgetDeleted forgets the deleted players who are still named in their races, unless a recount is running.
func (s *Service) ForgetDeleted(ctx context.Context) error {
	for {
		ids, err := s.db.PlayersToForget(ctx, forgetsPerStep)
		if len(ids) == 0 {
			return err
		}
		held, err := racelog.Hold(ctx, s.db, func(ctx context.Context, tx *pg.Tx) error {
			for _, id := range pg.PlayerIDs(ids) {
				if err := s.forget(ctx, tx, id); err != nil {
					return err
				}
			}
			return nil
		})
		if !held || err != nil {
			return err
		}
	}
}

// forget needs the race log held, and does nothing for a player who is forgotten already.
func (s *Service) forget(ctx context.Context, tx *pg.Tx, id domain.PlayerID) error {
	standings.HoldOff(ctx, tx)
	if _, queued, err := pg.Optional(tx.TakePlayerToForget(ctx, int64(id))); !queued {
		return err
	}
	standIn := domain.NewStandIn()
	found, err := players.ByID(ctx, tx.Reader, []domain.PlayerID{id})
	if err == nil {
		err = cmp.Or(races.ReplacePlayer(ctx, tx, found[id], standIn), standings.ReplacePlayer(ctx, tx, s.rules, found[id], standIn))
	}
	if err != nil {
		return err
	}
	return tx.PassToStandIn(ctx, queries.PassToStandInParams{ID: int64(id), StandIn: int64(standIn)})
}

// Untie ends the ties to their stand-ins of the players who were deleted long enough ago.
func (s *Service) Untie(ctx context.Context) error {
	const tiesPerSweep = 500
	due := queries.UntieParams{DeletedBefore: s.db.Now().Add(-domain.StandInTie), MaxRows: tiesPerSweep}
	return s.db.Drain(ctx, tiesPerSweep, func(ctx context.Context, tx *pg.Tx) (int, error) {
		untied, err := tx.Untie(ctx, due)
		return len(untied), err
	})
}
