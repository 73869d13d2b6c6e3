package accounts

import (
	"cmp"
	"context"
	"time"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/slice"
	"github.com/pitboard/pitboard/domain/staff"
	"github.com/pitboard/pitboard/server/internal/pg"
	"github.com/pitboard/pitboard/server/internal/pg/queries"
	"github.com/pitboard/pitboard/server/league/audit"
	"github.com/pitboard/pitboard/server/league/players"
)

// Any token may be a stolen one, so only one from a recent sign-in erases an account at once. Another
// closes it: the account is hidden, has no tokens, and is erased later unless its owner comes back.

const (
	// vouchTime is how long a sign-in is recent.
	vouchTime = time.Hour
	// closedTime is how long an account stays closed. It is no longer than any month, in which the GDPR wants an erasure done.
	closedTime = 28 * 24 * time.Hour
)

var errNeedsSignIn = domain.Errorf(domain.CodeForbidden, "", "this account can be deleted only within an hour of signing in at its first provider; sign in there again, or ask staff")

// EraseOwn erases or closes the account that holds a token. If it only closes it, it returns when that will be erased.
func (s *Service) EraseOwn(ctx context.Context, id domain.PlayerID, token string) (erasesAt *time.Time, err error) {
	err = s.eraseIf(ctx, id, func(ctx context.Context, tx *pg.Tx, p domain.Player) (bool, error) {
		erasesAt = nil
		holder, tokenErr := s.holderOf(ctx, tx.Reader, token)
		own, err := linksOf(ctx, tx, id)
		_, firm := own.find(func(l link) bool { return l.works && l.firm(tx.Now()) })
		switch err := cmp.Or(tokenErr, err); {
		case err != nil:
			return false, err
		case p.Guest, holder.VouchedAt != nil && tx.Now().Sub(*holder.VouchedAt) <= vouchTime:
			return true, nil
		case firm: // Its owner can show who they are, so they need not come back in time.
			return false, errNeedsSignIn
		}
		erasesAt = new(closeAccount(ctx, tx, p))
		return false, nil
	})
	return erasesAt, err
}

// Close closes the accounts that are neither erased nor closed.
func Close(ctx context.Context, tx *pg.Tx, ids []domain.PlayerID) error {
	locked, lockErr := players.Lock(ctx, tx, ids)
	closed, err := closedAmong(ctx, tx, slice.Values(locked)...)
	if err := cmp.Or(lockErr, err); err != nil {
		return err
	}
	for id, p := range locked {
		if _, is := closed[id]; !is && !p.Deleted {
			closeAccount(ctx, tx, p)
		}
	}
	return nil
}

// closeAccount needs the player locked, and returns when they will be erased.
func closeAccount(ctx context.Context, tx *pg.Tx, p domain.Player) time.Time {
	erasesAt := tx.Now().Add(closedTime)
	tx.Check(tx.CloseAccount(ctx, queries.CloseAccountParams{Player: int64(p.ID), ErasesAt: erasesAt, WasHidden: p.Hidden}))
	tx.Check(tx.DeleteOtherTokens(ctx, queries.DeleteOtherTokensParams{Player: int64(p.ID)}))
	audit.Log(ctx, tx, staff.ActOn(p.ID, staff.Facts{"closed": false}, staff.Facts{"closed": true}))
	p.Hidden = true
	save(ctx, tx, p)
	return erasesAt
}

// closedAmong returns when each of the players whose account is closed will be erased.
func closedAmong(ctx context.Context, tx *pg.Tx, among ...domain.Player) (map[domain.PlayerID]time.Time, error) {
	rows, err := tx.ClosedAccounts(ctx, slice.Map(among, func(p domain.Player) int64 { return int64(p.ID) }))
	closed := make(map[domain.PlayerID]time.Time, len(rows))
	for _, row := range rows {
		closed[domain.PlayerID(row.Player)] = row.ErasesAt
	}
	return closed, err
}

// checkOpen refuses a locked player whose account is closed.
func checkOpen(ctx context.Context, tx *pg.Tx, p domain.Player) error {
	closed, err := closedAmong(ctx, tx, p)
	if at, is := closed[p.ID]; is {
		return domain.Errorf(domain.CodeNotFound, "player",
			"this account is closed, and will be erased on %s; if its owner wants it back, send revokeTokens, or registerPlayers with rejoin", at.UTC().Format(time.DateOnly))
	}
	return err
}

// reopen gives a player their account back, if it is closed.
func reopen(ctx context.Context, tx *pg.Tx, id domain.PlayerID) (domain.Player, error) {
	p, err := players.LockAccount(ctx, tx, "player", id)
	if err != nil {
		return p, err
	}
	wasHidden, closed, err := pg.Optional(tx.ReopenAccount(ctx, int64(id)))
	if closed {
		p.Hidden = wasHidden
		save(ctx, tx, p)
		audit.Log(ctx, tx, staff.ActOn(id, staff.Facts{"closed": true}, staff.Facts{"closed": false}))
	}
	return p, err
}

// EraseClosed erases the closed accounts whose time is up.
func (s *Service) EraseClosed(ctx context.Context) error {
	due := func(ctx context.Context, tx *pg.Tx, p domain.Player) (bool, error) {
		closed, err := closedAmong(ctx, tx, p)
		at, is := closed[p.ID]
		return is && !at.After(tx.Now()), err
	}
	for {
		ids, err := s.db.AccountsToErase(ctx, queries.AccountsToEraseParams{Now: s.db.Now(), MaxRows: forgetsPerStep})
		for _, id := range pg.PlayerIDs(ids) {
			err = cmp.Or(err, s.eraseIf(ctx, id, due))
		}
		if err != nil || len(ids) < forgetsPerStep {
			return err
		}
	}
}
