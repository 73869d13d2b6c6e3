-- name: CreateLeague :exec
INSERT INTO league (id, first_season_starts_at, season_seconds, external_id_secret)
VALUES (@id, @first_season_starts_at, @season_seconds, @external_id_secret)
ON CONFLICT DO NOTHING;

-- name: KeepRecordSeed :exec
UPDATE league SET record_seed = @seed WHERE record_seed IS NULL;

-- name: League :one
SELECT * FROM league;

-- name: AddRecordKey :exec
INSERT INTO record_keys (id, public_key) VALUES (@id, @public_key) ON CONFLICT DO NOTHING;

-- name: RecordKeys :many
SELECT public_key FROM record_keys ORDER BY created_at, id;
