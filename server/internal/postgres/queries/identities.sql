-- name: IdentityHolder :one
SELECT player FROM identities WHERE hash = @hash;

-- name: LinkedIssuers :many
SELECT player, array_agg(issuer ORDER BY issuer)::text[] AS issuers FROM identities WHERE player = ANY(@players::bigint[]) GROUP BY player;

-- name: LinkIdentity :exec
INSERT INTO identities (hash, player, issuer) VALUES (@hash, @player, @issuer);

-- name: UnlinkIdentity :exec
DELETE FROM identities WHERE player = @player AND issuer = @issuer;
