-- name: Moderations :many
SELECT * FROM moderated_profiles WHERE player = ANY(@players::bigint[]);

-- name: SaveModeration :exec
INSERT INTO moderated_profiles (player, locked, barred) VALUES (@player, @locked, coalesce(@barred::text[], '{}'))
ON CONFLICT (player) DO UPDATE SET locked = excluded.locked, barred = excluded.barred;

-- name: TakenLooks :many
SELECT look FROM pseudonym_looks WHERE look = ANY(@looks::bigint[]);

-- name: UnreadPseudonyms :many
SELECT pseudonym FROM players WHERE id = ANY(ARRAY(SELECT player FROM unread_pseudonyms LIMIT @max_rows));

-- name: TakeUnreadPseudonyms :many
DELETE FROM unread_pseudonyms
WHERE player = ANY(ARRAY(SELECT player FROM unread_pseudonyms AS waiting ORDER BY player LIMIT @max_rows FOR UPDATE SKIP LOCKED))
RETURNING player;

-- name: DropUnreadPseudonym :exec
DELETE FROM unread_pseudonyms WHERE player = @player;

-- name: DropLooks :exec
DELETE FROM pseudonym_looks WHERE player = @player;

-- name: AddLooks :exec
INSERT INTO pseudonym_looks (look, twin, player)
SELECT unnest(@looks::bigint[]) AS look, unnest(@twins::bigint[]), unnest(@players::bigint[])
-- Two batches that share looks meet them in the same order, and cannot deadlock.
ORDER BY look;

-- name: RenameCreature :exec
UPDATE creatures SET name = @name WHERE id = @id;
