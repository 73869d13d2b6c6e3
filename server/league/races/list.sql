-- The index has a run of races for each status, paid or free. A page takes the head of each run.
-- name: RacePage :many
SELECT races.*
FROM (SELECT unnest(@statuses::text[]) AS status) AS s CROSS JOIN (SELECT unnest(@paids::boolean[]) AS paid) AS p
CROSS JOIN LATERAL (
    SELECT * FROM races AS r
    WHERE r.status = s.status AND r.paid = p.paid AND r.at >= @since::timestamptz AND (r.at, r.id) < (@before_at::timestamptz, @before_id::text)
    ORDER BY r.at DESC, r.id DESC LIMIT @max_rows
) AS races
ORDER BY races.at DESC, races.id DESC LIMIT @max_rows;

-- Walks back through the lines of the player, or else of the creature, a stretch at a time until the page is full.
-- Each other part of the filter has an index by time, and a stretch begins at the earliest of their next races. So there
-- are no more stretches than races in the narrowest part. Each LIMIT 1 pins the plan to one index probe.
-- name: EnteredRacePage :many
WITH RECURSIVE stretches AS (
    SELECT '{}'::bigint[] AS numbers, sqlc.arg(before_at)::timestamptz AS rest
    UNION ALL
    SELECT stretch.numbers, stretch.rest FROM stretches AS last
    CROSS JOIN LATERAL (
        SELECT least(
            last.rest,
            CASE WHEN @against::bigint <> 0 THEN coalesce((
                SELECT l.at FROM logbook AS l WHERE l.player = @against::bigint AND l.at <= last.rest ORDER BY l.at DESC LIMIT 1
            ), '-infinity') END,
            CASE WHEN @creature::text <> '' THEN coalesce((
                SELECT l.at FROM logbook AS l WHERE l.creature = @creature::text AND l.creature <> '' AND l.at <= last.rest ORDER BY l.at DESC LIMIT 1
            ), '-infinity') END,
            CASE WHEN @contest::text <> '' THEN coalesce((
                SELECT r.at FROM races AS r WHERE r.contest = @contest::text AND r.contest <> '' AND r.at <= last.rest ORDER BY r.at DESC LIMIT 1
            ), '-infinity') END,
            coalesce((
                SELECT max((SELECT r.at FROM races AS r WHERE r.status = s.status AND r.paid = p.paid AND r.at <= last.rest ORDER BY r.at DESC LIMIT 1))
                FROM (SELECT unnest(@statuses::text[]) AS status) AS s CROSS JOIN (SELECT unnest(@paids::boolean[]) AS paid) AS p
            ), '-infinity')
        ) AS at OFFSET 0
    ) AS start
    CROSS JOIN LATERAL (
        SELECT array_agg(line.race) AS numbers, min(line.at) - interval '1 microsecond' AS rest FROM (
            (
                SELECT l.race, l.at FROM logbook AS l
                WHERE @player::bigint <> 0 AND l.player = @player::bigint AND l.at BETWEEN @since::timestamptz AND start.at
                ORDER BY l.at DESC FETCH FIRST 32 ROWS WITH TIES
            ) UNION ALL (
                SELECT l.race, l.at FROM logbook AS l
                WHERE @player::bigint = 0 AND l.creature = @creature::text AND l.creature <> '' AND l.at BETWEEN @since::timestamptz AND start.at
                ORDER BY l.at DESC FETCH FIRST 32 ROWS WITH TIES
            )
        ) AS line
    ) AS stretch
    WHERE last.rest IS NOT NULL
)
SELECT races.* FROM stretches CROSS JOIN LATERAL (
    SELECT races.* FROM (SELECT unnest(stretches.numbers) AS number) AS line
    CROSS JOIN LATERAL (SELECT * FROM races AS r WHERE r.number = line.number LIMIT 1) AS races
    WHERE races.status = ANY(@statuses::text[]) AND races.paid = ANY(@paids::boolean[]) AND (races.at, races.id) < (@before_at::timestamptz, @before_id::text)
      AND (@contest::text = '' OR races.contest = @contest::text)
      AND (@against::bigint = 0 OR (SELECT true FROM logbook AS o WHERE o.player = @against::bigint AND o.at = races.at AND o.race = races.number LIMIT 1))
      AND (@creature::text = '' OR @player::bigint = 0 OR (
          SELECT true FROM logbook AS o WHERE o.creature = @creature::text AND o.creature <> '' AND o.at = races.at AND o.race = races.number LIMIT 1
      ))
    ORDER BY races.at DESC, races.id DESC
) AS races
-- A deleted player's id stays in their races until they are forgotten.
WHERE NOT EXISTS (SELECT FROM players WHERE players.id IN (@player::bigint, @against::bigint) AND players.deleted)
-- The stretches come in order. To sort them here would walk them all.
LIMIT @max_rows::integer;

-- The planner must not take the filters for narrow, or it would read all of a tournament's races and sort them.
-- name: TournamentRacePages :many
SELECT page.n::integer AS page, sqlc.embed(races)
FROM (
    SELECT generate_series(0, cardinality(@contests::text[]) - 1) AS n, unnest(@contests::text[]) AS contest,
           unnest(@before_ats::timestamptz[]) AS before_at, unnest(@before_ids::text[]) AS before_id, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM races AS r
    WHERE r.contest = page.contest AND r.contest <> '' AND (r.at, r.id) < (page.before_at, page.before_id)
      AND CASE WHEN r.at >= @since::timestamptz THEN r.status = ANY(@statuses::text[]) AND r.paid = ANY(@paids::boolean[]) END
    ORDER BY r.at DESC, r.id DESC LIMIT page.size
) AS races
ORDER BY page.n, races.at DESC, races.id DESC;

-- name: OpenRaces :one
SELECT count(*) AS races, coalesce(min(at), @now::timestamptz)::timestamptz AS oldest FROM races WHERE status = 'OPEN';
