-- name: Races :many
SELECT * FROM races WHERE id = ANY(@ids::text[]);

-- name: LockRaces :many
SELECT * FROM races WHERE id = ANY(@ids::text[]) ORDER BY id FOR NO KEY UPDATE;

-- A plain insert: if another writer took an id first, the transaction runs again and sees their race.
-- name: CreateRaces :exec
INSERT INTO races (id, race, opened_at) SELECT unnest(@ids::text[]), unnest(@races::jsonb[]), @opened_at::timestamptz;

-- name: UpdateRaces :exec
UPDATE races SET race = new.race
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@races::jsonb[]) AS race) AS new
WHERE races.id = new.id;

-- name: UpdateLicenses :exec
UPDATE players
SET rating = new.rating, deviation = new.deviation, volatility = new.volatility, high_water = new.high_water,
    races = new.races, grade = new.grade,
    last_race_at = CASE WHEN new.races > 0 THEN new.last_race_at END, license_season = CASE WHEN new.races > 0 THEN new.season END,
    top_grade = new.top_grade, promoted_to = new.promoted_to, form = new.form,
    sequence = greatest(players.sequence, new.sequence),
    wins = players.wins + new.more_wins, podiums = players.podiums + new.more_podiums
FROM (
    SELECT unnest(@ids::bigint[]) AS id, unnest(@ratings::float8[]) AS rating, unnest(@deviations::float8[]) AS deviation,
           unnest(@volatilities::float8[]) AS volatility, unnest(@high_waters::float8[]) AS high_water,
           unnest(@races::integer[]) AS races, unnest(@last_race_ats::timestamptz[]) AS last_race_at,
           unnest(@seasons::integer[]) AS season, unnest(@grades::smallint[]) AS grade,
           unnest(@top_grades::smallint[]) AS top_grade, unnest(@promoted_tos::smallint[]) AS promoted_to,
           unnest(@forms::bytea[]) AS form, unnest(@sequences::integer[]) AS sequence,
           unnest(@more_wins::integer[]) AS more_wins, unnest(@more_podiums::integer[]) AS more_podiums
) AS new
WHERE players.id = new.id;

-- name: CountDuels :exec
INSERT INTO mount_advantage (season, shard, duels, wins) VALUES (@season, @shard, @duels, @wins)
ON CONFLICT (season, shard) DO UPDATE
SET duels = mount_advantage.duels + excluded.duels, wins = mount_advantage.wins + excluded.wins;

-- name: MountAdvantage :one
SELECT coalesce(sum(duels), 0)::bigint AS duels, coalesce(sum(wins), 0)::bigint AS wins
FROM mount_advantage WHERE season = @season;
