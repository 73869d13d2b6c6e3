-- name: CreatureIDsAfter :many
SELECT id FROM creatures WHERE id > @after ORDER BY id LIMIT @max_rows;

-- The times are the best on each track, for the tracks on which that was set last.
-- name: CreatureResults :many
SELECT c.id, c.name, coalesce((c.career ->> 'class')::integer, 0)::integer AS class, c.win_season, c.season_wins,
       times.spellings::text[] AS spellings, times.times_ms::integer[] AS times_ms
FROM creatures AS c
CROSS JOIN LATERAL (
    SELECT array_agg(latest.spelling) AS spellings, array_agg(latest.time_ms) AS times_ms
    FROM (
        SELECT best.spelling, best.time_ms FROM (
            SELECT DISTINCT ON (timed.track) timed.spelling, timed.time_ms, timed.sequence
            FROM (
                SELECT b.track AS spelling, b.time_ms, b.sequence, (SELECT s.track FROM track_spellings AS s WHERE s.spelling = b.track) AS track
                FROM best_times AS b WHERE b.creature = c.id
            ) AS timed
            ORDER BY timed.track, timed.time_ms, timed.sequence
        ) AS best
        ORDER BY best.sequence DESC LIMIT @max_tracks
    ) AS latest
) AS times
WHERE c.id = ANY(@ids::text[])
ORDER BY c.id;
