-- name: Unforgotten :many
SELECT player FROM unforgotten LIMIT @max_rows;

-- The lock waits for a race that is being stored with the player in it.
-- name: TakeUnforgotten :one
DELETE FROM unforgotten WHERE player = (SELECT p.id FROM players AS p WHERE p.id = @id FOR NO KEY UPDATE) RETURNING player;

-- name: TakeEnteredRaces :many
WITH entered AS (DELETE FROM race_entries WHERE player = @player RETURNING race)
SELECT race::text FROM entered;

-- The reason of a strike, or of its revert, may well name the player, so it goes too.
-- name: PassToStandIn :exec
WITH
    stand_in AS (INSERT INTO players (id, deleted) VALUES (@stand_in, true)),
    forfeited AS (UPDATE forfeits SET player = @stand_in WHERE forfeits.player = @id),
    ended AS (UPDATE season_licenses SET player = @stand_in WHERE season_licenses.player = @id),
    checkpointed AS (UPDATE checkpoint_licenses SET player = @stand_in WHERE checkpoint_licenses.player = @id),
    moved AS (UPDATE correction_moves SET player = NULL WHERE correction_moves.player = @id),
    unscored AS (DELETE FROM scorecards WHERE scorecards.player = @id),
    strikes AS (SELECT c.number FROM corrections AS c WHERE c.player = @id)
UPDATE corrections SET player = NULL, reason = '', digest = ''
WHERE corrections.number IN (SELECT s.number FROM strikes AS s) OR corrections.reverts IN (SELECT s.number FROM strikes AS s);
