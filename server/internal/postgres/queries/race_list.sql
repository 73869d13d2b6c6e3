-- The index has a run of races for each status, paid or free. A page takes the head of each run.
-- name: RacePage :many
SELECT races.* FROM (
    SELECT head.id, head.at
    FROM (SELECT unnest(@statuses::text[]) AS status) AS s CROSS JOIN (SELECT unnest(@paids::boolean[]) AS paid) AS p
    CROSS JOIN LATERAL (
        SELECT l.id, l.at FROM listed_races AS l
        WHERE l.status = s.status AND l.paid = p.paid
          AND l.at >= @since::timestamptz AND (l.at, l.id) < (@before_at::timestamptz, @before_id::text)
        ORDER BY l.at DESC, l.id DESC LIMIT @max_rows
    ) AS head
    ORDER BY head.at DESC, head.id DESC LIMIT @max_rows
) AS page JOIN races ON races.id = page.id
ORDER BY page.at DESC, page.id DESC;

-- Reads all the races of the first of the players or, if there is none, of the
-- creature. OFFSET 0 keeps the plan to that, and away from the index of all races.
-- name: EntrantRacePage :many
SELECT races.* FROM (
    SELECT entered.id, entered.at FROM (
        SELECT l.* FROM race_entries AS e CROSS JOIN LATERAL (SELECT * FROM listed_races WHERE listed_races.id = e.race OFFSET 0) AS l
        WHERE e.player = (@players::bigint[])[1]
        UNION ALL
        SELECT l.* FROM listed_races AS l
        WHERE cardinality(@players::bigint[]) = 0 AND l.has_creatures AND l.creatures @> to_jsonb(ARRAY[@creature::text])
        OFFSET 0
    ) AS entered
    WHERE entered.entries @> @entries::jsonb AND entered.status = ANY(@statuses::text[]) AND entered.paid = ANY(@paids::boolean[])
      AND entered.at >= @since::timestamptz AND (entered.at, entered.id) < (@before_at::timestamptz, @before_id::text)
      -- A deleted player's id stays in their races until they are forgotten.
      AND NOT EXISTS (SELECT FROM players WHERE players.id = ANY(@players::bigint[]) AND players.deleted)
    ORDER BY entered.at DESC, entered.id DESC LIMIT @max_rows
) AS page JOIN races ON races.id = page.id
ORDER BY page.at DESC, page.id DESC;

-- name: OpenRaces :one
SELECT count(*) AS races, coalesce(min(at), @now::timestamptz)::timestamptz AS oldest FROM listed_races WHERE status = 'OPEN';

-- name: LogPageBackward :many
SELECT * FROM race_log WHERE place < @before ORDER BY place DESC LIMIT @max_rows;
