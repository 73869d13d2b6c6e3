-- name: CreateLeague :exec
INSERT INTO league (id, first_season_starts_at, season_seconds, hash_secret, address)
VALUES (@id, @first_season_starts_at, @season_seconds, @hash_secret, @address)
ON CONFLICT DO NOTHING;

-- name: KeepRecordSeed :exec
UPDATE league SET record_seed = @seed WHERE record_seed IS NULL;

-- name: League :one
SELECT * FROM league;

-- name: LockLeague :one
SELECT * FROM league FOR UPDATE;

-- name: SaveDeployment :exec
UPDATE league SET id = @id, address = @address, former_ids = coalesce(@former_ids::text[], '{}'), id_changed_at = @id_changed_at,
    unread_id = @unread_id, heir_to = coalesce(@heir_to::text[], '{}');

-- name: ReplaceRecordSeed :exec
UPDATE league SET record_seed = @seed, moved_seed = NULL;

-- name: SetMovedSeed :exec
UPDATE league SET moved_seed = @seed;

-- name: EndCredentials :exec
WITH no_tokens AS (DELETE FROM tokens) UPDATE service_keys SET revoked_at = @now::timestamptz WHERE revoked_at IS NULL;

-- Returns the id that each running node has named its session after, as of when the transaction first asked.
-- name: Attendance :many
SELECT replace(application_name, 'pitboard league ', '')::text FROM pg_catalog.pg_stat_activity
WHERE datname = current_database() AND application_name LIKE 'pitboard league %';

-- Each column is one probe of an index, and may promise more work than its job then finds.
-- name: Chores :one
SELECT
    (EXISTS (SELECT FROM contests AS c WHERE c.revision = 0 AND NOT c.cancelled AND c.kind <> 'SERIES' AND c.ends_at <= @now::timestamptz)
        OR EXISTS (SELECT FROM contest_marks AS m WHERE m.ends_at <= @now::timestamptz)
        OR EXISTS (SELECT FROM entrant_changes))::boolean AS standings,
    (EXISTS (SELECT FROM races WHERE late) OR EXISTS (SELECT FROM corrections WHERE status IN ('WAITING', 'RUNNING')))::boolean AS recounts,
    EXISTS (SELECT FROM withdrawals WHERE turn IS NULL) AS withdrawals,
    EXISTS (SELECT FROM players_to_forget) AS deleted_players,
    EXISTS (SELECT FROM unindexed_players) AS unindexed_players,
    EXISTS (SELECT FROM unindexed_creatures) AS unindexed_creatures,
    EXISTS (SELECT FROM players WHERE excluded_until <= @now::timestamptz) AS ended_exclusions,
    EXISTS (SELECT FROM highlight_returns) AS returning_highlights,
    EXISTS (SELECT FROM rounds WHERE active_at <= @idle_since::timestamptz) AS idle_rounds,
    EXISTS (SELECT FROM untallied_rounds) AS untallied_rounds;
