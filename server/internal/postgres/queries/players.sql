-- name: Players :many
SELECT * FROM players WHERE id = ANY(@ids::bigint[]);

-- name: LockPlayers :many
SELECT * FROM players WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: PlayersByExternalHash :many
SELECT * FROM players WHERE external_hash = ANY(@hashes::bytea[]);

-- name: PlayersByPseudonym :many
SELECT * FROM players WHERE pseudonym_key = ANY(@keys::text[]);

-- name: CreatePlayers :exec
INSERT INTO players (id, external_id, external_hash, pseudonym, pseudonym_key, country, club, guest_seen_at)
SELECT id, external_id, nullif(external_hash, ''), pseudonym, pseudonym_key, country, club, sqlc.narg(guest_seen_at)::timestamptz
FROM (
    SELECT unnest(@ids::bigint[]) AS id, unnest(@external_ids::text[]) AS external_id,
           unnest(@external_hashes::bytea[]) AS external_hash, unnest(@pseudonyms::text[]) AS pseudonym,
           unnest(@pseudonym_keys::text[]) AS pseudonym_key, unnest(@countries::text[]) AS country,
           unnest(@clubs::text[]) AS club
) AS new
-- Two batches that share players meet them in the same order, and cannot deadlock.
ORDER BY external_hash;

-- name: ReleaseExternalHashes :exec
UPDATE players SET external_hash = NULL WHERE id = ANY(@ids::bigint[]) AND deleted;

-- name: UpdateAccount :exec
UPDATE players
SET pseudonym = @pseudonym, pseudonym_key = @pseudonym_key::text, country = @country, club = @club,
    hidden = @hidden, guest_seen_at = CASE WHEN @guest::boolean THEN guest_seen_at END
WHERE id = @id;
