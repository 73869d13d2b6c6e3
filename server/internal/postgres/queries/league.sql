-- name: CreateLeague :exec
INSERT INTO league (id, first_season_starts_at, season_seconds, external_id_secret, address)
VALUES (@id, @first_season_starts_at, @season_seconds, @external_id_secret, @address)
ON CONFLICT DO NOTHING;

-- name: KeepRecordSeed :exec
UPDATE league SET record_seed = @seed WHERE record_seed IS NULL;

-- name: League :one
SELECT * FROM league;

-- name: AddRecordKey :exec
INSERT INTO record_keys (id, public_key) VALUES (@id, @public_key) ON CONFLICT DO NOTHING;

-- name: RecordKeys :many
SELECT public_key FROM record_keys ORDER BY created_at, id;

-- name: LockLeague :one
SELECT * FROM league FOR UPDATE;

-- name: SaveIdentity :exec
UPDATE league SET id = @id, address = @address, former_ids = coalesce(@former_ids::text[], '{}'), id_changed_at = @id_changed_at;

-- name: ReplaceRecordSeed :exec
UPDATE league SET record_seed = @seed;

-- name: DatabaseOID :one
SELECT oid::bigint FROM pg_catalog.pg_database WHERE datname = current_database();

-- name: NameSession :exec
SELECT set_config('application_name', 'pitboard league ' || @league::text, false);

-- name: Attendance :one
SELECT
    ARRAY(SELECT replace(application_name, 'pitboard league ', '') FROM pg_catalog.pg_stat_activity
          WHERE datname = current_database() AND application_name LIKE 'pitboard league %')::text[] AS leagues,
    EXISTS (SELECT FROM pg_catalog.pg_locks JOIN pg_catalog.pg_database ON pg_database.oid = pg_locks.database
            WHERE datname = current_database() AND locktype = 'advisory' AND objid = 'projector'::regclass) AS projecting;
