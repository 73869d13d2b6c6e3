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

-- Walks the player's lines back from the cursor, until the page is full. Each LIMIT 1 pins the plan to one index probe.
-- The walk goes by time alone, as the index does. With the id in its order, the planner may read all lines and sort them.
-- name: PilotRacePage :many
SELECT races.* FROM (
    SELECT races.* FROM (
        SELECT l.race, l.at FROM logbook AS l
        WHERE l.player = @player::bigint AND l.at BETWEEN @since::timestamptz AND @before_at::timestamptz ORDER BY l.at DESC OFFSET 0
    ) AS line
    CROSS JOIN LATERAL (SELECT * FROM races AS r WHERE r.number = line.race LIMIT 1) AS races
    WHERE races.status = ANY(@statuses::text[]) AND races.paid = ANY(@paids::boolean[]) AND (races.at, races.id) < (@before_at::timestamptz, @before_id::text)
      AND (@contest::text = '' OR races.contest = @contest::text)
      AND (@against::bigint = 0 OR (SELECT true FROM logbook AS o WHERE o.player = @against::bigint AND o.at = line.at AND o.race = line.race LIMIT 1))
      AND (@creature::text = '' OR (
          SELECT true FROM logbook AS o WHERE o.creature = @creature::text AND o.creature <> '' AND o.at = line.at AND o.race = line.race LIMIT 1
      ))
      -- A deleted player's id stays in their races until they are forgotten.
      AND NOT EXISTS (SELECT FROM players WHERE players.id IN (@player::bigint, @against::bigint) AND players.deleted)
    ORDER BY line.at DESC FETCH FIRST (@max_rows::integer) ROWS WITH TIES
) AS races
ORDER BY races.at DESC, races.id DESC LIMIT @max_rows::integer;

-- name: CreatureRacePage :many
SELECT races.* FROM (
    SELECT races.* FROM (
        SELECT l.race, l.at FROM logbook AS l
        WHERE l.creature = @creature::text AND l.creature <> '' AND l.at BETWEEN @since::timestamptz AND @before_at::timestamptz ORDER BY l.at DESC OFFSET 0
    ) AS line
    CROSS JOIN LATERAL (SELECT * FROM races AS r WHERE r.number = line.race LIMIT 1) AS races
    WHERE races.status = ANY(@statuses::text[]) AND races.paid = ANY(@paids::boolean[]) AND (races.at, races.id) < (@before_at::timestamptz, @before_id::text)
      AND (@contest::text = '' OR races.contest = @contest::text)
    ORDER BY line.at DESC FETCH FIRST (@max_rows::integer) ROWS WITH TIES
) AS races
ORDER BY races.at DESC, races.id DESC LIMIT @max_rows::integer;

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
