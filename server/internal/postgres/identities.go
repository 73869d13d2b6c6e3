package postgres

import (
	"context"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/server/internal/postgres/queries"
)

// IdentityHolder returns the player whom an identity's hash signs in, or zero.
// A deleted player holds theirs for as long as they are excluded.
func (r Reader) IdentityHolder(ctx context.Context, hash []byte) (domain.PlayerID, error) {
	player, _, err := optional(r.q.IdentityHolder(ctx, hash))
	return domain.PlayerID(player), err
}

// LinkedIssuers returns the issuers of each player's identities, in order.
func (r Reader) LinkedIssuers(ctx context.Context, ids []domain.PlayerID) (map[domain.PlayerID][]string, error) {
	rows, err := r.q.LinkedIssuers(ctx, int64s(ids))
	issuers := make(map[domain.PlayerID][]string, len(rows))
	for _, row := range rows {
		issuers[domain.PlayerID(row.Player)] = row.Issuers
	}
	return issuers, err
}

// LinkIdentity gives an identity to a player who is locked or new.
func (tx *Tx) LinkIdentity(ctx context.Context, player domain.PlayerID, issuer string, hash []byte) {
	tx.check(tx.q.LinkIdentity(ctx, queries.LinkIdentityParams{Hash: hash, Player: int64(player), Issuer: issuer}))
}

// UnlinkIdentity takes away a locked player's identity at one issuer.
func (tx *Tx) UnlinkIdentity(ctx context.Context, player domain.PlayerID, issuer string) {
	tx.check(tx.q.UnlinkIdentity(ctx, queries.UnlinkIdentityParams{Player: int64(player), Issuer: issuer}))
}
