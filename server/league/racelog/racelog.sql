-- Adding to a column keeps a plan from an index that begins with it, which is not in the order that is wanted.

-- name: RacesInOrder :many
SELECT * FROM races WHERE (rated_at, number) > (@after_at::timestamptz, @after::bigint) AND rated_at <= @through_at::timestamptz AND number + 0 <= @through::bigint
ORDER BY rated_at, number LIMIT @max_rows;

-- name: RacesByArrival :many
SELECT * FROM races WHERE number > @after AND number <= @through AND rated_at + interval '0' < @before_at::timestamptz
ORDER BY number LIMIT @max_rows;

-- name: LateRaces :many
SELECT * FROM races WHERE late ORDER BY rated_at, number LIMIT @max_rows;

-- name: CountLateRaces :one
SELECT count(*) FROM (SELECT FROM races WHERE late LIMIT @max_rows) AS counted;

-- name: RaceLogBackward :many
SELECT number, id, packed, revision FROM races WHERE number < @before AND status || '' = 'FINISHED' ORDER BY number DESC LIMIT @max_rows;

-- name: CountRacesAfter :one
SELECT count(*) FROM races WHERE rated_at > @rated_at::timestamptz;

-- name: CountRaces :one
SELECT count(*) FROM (SELECT FROM races WHERE status = 'FINISHED' LIMIT @max_rows) AS counted;

-- A transaction that has taken numbers holds a lock on their sequence until it ends.
-- name: RaceNumberTakers :many
SELECT virtualtransaction::text FROM pg_catalog.pg_locks
WHERE relation = 'race_numbers'::regclass AND mode = 'RowExclusiveLock'
  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database());

-- name: TryHoldRaceLog :one
SELECT pg_try_advisory_xact_lock('races'::regclass::bigint);

-- Says how the early races fail to lead to the first checkpoint, or is empty if they do lead to it.
-- name: EarlyMismatch :one
SELECT mismatch FROM early_races;

-- name: PilotIDs :many
SELECT id FROM players WHERE license_season IS NOT NULL;

-- name: CheckpointBefore :one
SELECT * FROM checkpoints WHERE (rated_at, number) < (@rated_at::timestamptz, @number::bigint) ORDER BY number DESC LIMIT 1;

-- name: CheckpointTime :one
SELECT rated_at FROM checkpoints WHERE number = @number;

-- name: NextCheckpoint :one
SELECT max(next.rated_at)::timestamptz FROM (
    SELECT r.rated_at FROM races AS r
    WHERE r.rated_at > coalesce((SELECT max(c.rated_at) FROM checkpoints AS c), '-infinity') AND r.rated_at <= @through_at::timestamptz
    ORDER BY r.rated_at LIMIT sqlc.arg(most)::integer
) AS next
HAVING count(*) >= sqlc.arg(fewest)::integer;

-- name: CheckpointLicenses :many
SELECT latest.player, latest.license FROM (SELECT unnest(@players::bigint[]) AS player) AS asked
CROSS JOIN LATERAL (
    SELECT c.player, c.license FROM checkpoint_licenses AS c WHERE c.player = asked.player AND c.number <= @number ORDER BY c.number DESC LIMIT 1
) AS latest;

-- name: CheckpointCreatures :many
SELECT latest.creature AS id, latest.career, latest.record FROM (SELECT unnest(@creatures::text[]) AS creature) AS asked
CROSS JOIN LATERAL (
    SELECT c.creature, c.career, c.record FROM checkpoint_creatures AS c
    WHERE c.creature = asked.creature AND c.number <= @number ORDER BY c.number DESC LIMIT 1
) AS latest;

-- name: CheckpointPilotIDs :many
SELECT player FROM checkpoint_licenses WHERE number = @number;

-- name: CheckpointCreatureIDs :many
SELECT creature FROM checkpoint_creatures WHERE number = @number;

-- name: AddCheckpoint :exec
INSERT INTO checkpoints (number, rated_at, races) VALUES (@number, @rated_at, @races::integer);

-- name: AddCheckpointLicenses :exec
INSERT INTO checkpoint_licenses (player, number, license) SELECT unnest(@players::bigint[]), @number, unnest(@licenses::bytea[]);

-- name: AddCheckpointCreatures :exec
INSERT INTO checkpoint_creatures (creature, number, career, record)
SELECT unnest(@creatures::text[]), @number, unnest(@careers::jsonb[]), unnest(@records::jsonb[]);

-- name: DeleteCheckpointsAfter :exec
WITH
    no_licenses AS (DELETE FROM checkpoint_licenses WHERE checkpoint_licenses.number > @number),
    no_creatures AS (DELETE FROM checkpoint_creatures WHERE checkpoint_creatures.number > @number)
DELETE FROM checkpoints WHERE checkpoints.number > @number;

-- name: Checkpoints :many
SELECT * FROM checkpoints ORDER BY number;

-- Merges the checkpoints after one, through another, into that last one. Of each pilot and creature, the latest row stays.
-- name: MergeCheckpoints :exec
WITH
    no_licenses AS (
        DELETE FROM checkpoint_licenses AS l WHERE l.number > @after AND l.number < @last
        AND EXISTS (SELECT FROM checkpoint_licenses AS later WHERE later.player = l.player AND later.number > l.number AND later.number <= @last)
    ),
    no_creatures AS (
        DELETE FROM checkpoint_creatures AS c WHERE c.number > @after AND c.number < @last
        AND EXISTS (SELECT FROM checkpoint_creatures AS later WHERE later.creature = c.creature AND later.number > c.number AND later.number <= @last)
    ),
    merged AS (DELETE FROM checkpoints WHERE checkpoints.number > @after AND checkpoints.number < @last)
UPDATE checkpoints SET races = @races::integer WHERE checkpoints.number = @last;
