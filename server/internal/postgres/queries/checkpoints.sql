-- name: CheckpointBefore :one
SELECT * FROM checkpoints WHERE place < @place ORDER BY place DESC LIMIT 1;

-- name: NextCheckpoint :one
SELECT l.place FROM race_log AS l WHERE l.place > (SELECT coalesce(max(c.place), 0) FROM checkpoints AS c)
ORDER BY l.place LIMIT 1 OFFSET sqlc.arg(skipped)::bigint;

-- name: CheckpointLicenses :many
SELECT latest.player, latest.license FROM (SELECT unnest(@players::bigint[]) AS player) AS asked
CROSS JOIN LATERAL (
    SELECT c.player, c.license FROM checkpoint_licenses AS c WHERE c.player = asked.player AND c.place <= @place ORDER BY c.place DESC LIMIT 1
) AS latest;

-- name: CheckpointCreatures :many
SELECT latest.creature AS id, latest.career, latest.record FROM (SELECT unnest(@creatures::text[]) AS creature) AS asked
CROSS JOIN LATERAL (
    SELECT c.creature, c.career, c.record FROM checkpoint_creatures AS c
    WHERE c.creature = asked.creature AND c.place <= @place ORDER BY c.place DESC LIMIT 1
) AS latest;

-- name: CheckpointPilotIDs :many
SELECT player FROM checkpoint_licenses WHERE place = @place;

-- name: CheckpointCreatureIDs :many
SELECT creature FROM checkpoint_creatures WHERE place = @place;

-- name: AddCheckpoint :exec
INSERT INTO checkpoints (place, tallies) VALUES (@place, @tallies);

-- name: AddCheckpointLicenses :exec
INSERT INTO checkpoint_licenses (player, place, license) SELECT unnest(@players::bigint[]), @place, unnest(@licenses::bytea[]);

-- name: AddCheckpointCreatures :exec
INSERT INTO checkpoint_creatures (creature, place, career, record)
SELECT unnest(@creatures::text[]), @place, unnest(@careers::jsonb[]), unnest(@records::jsonb[]);

-- name: DeleteCheckpointsFrom :exec
WITH
    no_licenses AS (DELETE FROM checkpoint_licenses WHERE checkpoint_licenses.place >= @place),
    no_creatures AS (DELETE FROM checkpoint_creatures WHERE checkpoint_creatures.place >= @place)
DELETE FROM checkpoints WHERE checkpoints.place >= @place;
