-- name: Unforgotten :many
SELECT player FROM unforgotten LIMIT @max_rows;

-- name: TakeEnteredRaces :many
WITH entered AS (DELETE FROM race_entries WHERE player = @player RETURNING race)
SELECT race::text FROM entered;

-- A strike's reason may well name its player, so it goes too.
-- name: PassToStandIn :exec
WITH
    stand_in AS (INSERT INTO players (id, deleted) VALUES (@stand_in, true)),
    forfeited AS (UPDATE forfeits SET player = @stand_in WHERE forfeits.player = @id),
    ended AS (UPDATE season_licenses SET player = @stand_in WHERE season_licenses.player = @id),
    checkpointed AS (UPDATE checkpoint_licenses SET player = @stand_in WHERE checkpoint_licenses.player = @id),
    moved AS (UPDATE correction_moves SET player = NULL WHERE correction_moves.player = @id),
    struck AS (UPDATE corrections SET player = NULL, reason = '' WHERE corrections.player = @id)
DELETE FROM unforgotten WHERE unforgotten.player = @id;
