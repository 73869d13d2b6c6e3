-- name: KeepSeasonLicenses :exec
INSERT INTO season_licenses (season, player, rating, deviation, races, grade, last_race_at)
SELECT unnest(@seasons::integer[]), unnest(@players::bigint[]), unnest(@ratings::float8[]), unnest(@deviations::float8[]),
       unnest(@races::integer[]), unnest(@grades::smallint[]), unnest(@last_race_ats::timestamptz[]);

-- One mark is enough for a season that is still running. Once it ends, the
-- archive job may be deleting that mark, so each writer must add its own.
-- name: MarkSeasonStale :exec
INSERT INTO stale_seasons (season)
SELECT @season::integer
WHERE @ending::boolean OR NOT EXISTS (SELECT FROM stale_seasons WHERE season = @season::integer);

-- name: StaleSeasons :many
SELECT DISTINCT season FROM stale_seasons WHERE season < @current_season ORDER BY season;

-- name: TakeStaleMarks :one
WITH taken AS (DELETE FROM stale_seasons WHERE season = @season RETURNING 1)
SELECT count(*) FROM taken;

-- Ranking a large season keeps the transaction idle for longer than a write may be.
-- name: LockArchive :exec
SELECT pg_advisory_xact_lock(@key), set_config('idle_in_transaction_session_timeout', '2min', true);

-- name: HoldOffArchive :exec
SELECT pg_advisory_xact_lock_shared(@key);

-- name: PublicSeasonLicenses :many
SELECT id, rating, deviation, races, grade, last_race_at::timestamptz AS last_race_at
FROM players WHERE license_season = @season::integer AND NOT hidden AND NOT excluded
UNION ALL
SELECT l.player, l.rating, l.deviation, l.races, l.grade, l.last_race_at
FROM season_licenses AS l JOIN players AS p ON p.id = l.player
WHERE l.season = @season::integer AND NOT p.hidden AND NOT p.excluded;

-- name: DeleteTrophies :exec
DELETE FROM trophies WHERE season = @season;

-- name: AddTrophies :exec
INSERT INTO trophies (season, line, player, rating, rank, grade)
SELECT @season, unnest(@lines::integer[]), unnest(@players::bigint[]), unnest(@ratings::float8[]),
       unnest(@ranks::integer[]), unnest(@grades::smallint[]);

-- name: SeasonTrophyPages :many
SELECT page.n::integer AS page, sqlc.embed(trophies)
FROM (
    SELECT generate_series(0, cardinality(@seasons::integer[]) - 1) AS n, unnest(@seasons::integer[]) AS season,
           unnest(@afters::integer[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM trophies AS t WHERE t.season = page.season AND t.line > page.after ORDER BY t.line LIMIT page.size
) AS trophies
ORDER BY page.n, trophies.line;

-- name: PilotTrophyPages :many
SELECT page.n::integer AS page, sqlc.embed(trophies)
FROM (
    SELECT generate_series(0, cardinality(@players::bigint[]) - 1) AS n, unnest(@players::bigint[]) AS player,
           unnest(@belows::integer[]) AS below, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM trophies AS t WHERE t.player = page.player AND t.season < page.below ORDER BY t.season DESC LIMIT page.size
) AS trophies
ORDER BY page.n, trophies.season DESC;
