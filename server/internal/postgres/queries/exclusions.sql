-- name: SaveExclusion :exec
UPDATE players SET excluded = @excluded, excluded_until = @until WHERE id = @id;

-- name: ExclusionHasRunOut :one
SELECT EXISTS (SELECT FROM players WHERE excluded_until <= @now::timestamptz);

-- name: EndExclusions :many
UPDATE players SET excluded = false, excluded_until = NULL
WHERE id = ANY(ARRAY(
    SELECT id FROM players AS due WHERE due.excluded_until <= @now::timestamptz
    LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED
))
RETURNING id;
