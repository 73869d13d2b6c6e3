-- name: AddRecordEntries :exec
INSERT INTO record_entries (creature, sequence, payload, signature, key_id)
SELECT unnest(@creatures::text[]), unnest(@sequences::integer[]), unnest(@payloads::text[]),
       unnest(@signatures::bytea[]), unnest(@key_ids::text[]);

-- Of two equal times, the one set first stands. Only a creature whose time falls is
-- passed to the projector. A track's spellings are numbered in the order given.
-- name: KeepBestTimes :exec
WITH spelled AS (
    INSERT INTO track_spellings (spelling, track) SELECT unnest(@spellings::text[]), unnest(@spelled_tracks::text[])
    ON CONFLICT DO NOTHING
), improved AS (
    INSERT INTO best_times (creature, track, time_ms, sequence)
    SELECT DISTINCT ON (creature, track) creature, track, time_ms, sequence
    FROM (
        SELECT unnest(@creatures::text[]) AS creature, unnest(@tracks::text[]) AS track,
               unnest(@times_ms::integer[]) AS time_ms, unnest(@sequences::integer[]) AS sequence
    ) AS new
    ORDER BY creature, track, time_ms, sequence
    ON CONFLICT (creature, track) DO UPDATE SET time_ms = excluded.time_ms, sequence = excluded.sequence
    WHERE excluded.time_ms < best_times.time_ms
    RETURNING best_times.creature
)
SELECT touch_creatures(ARRAY(SELECT improved.creature FROM improved));

-- name: RecordPages :many
SELECT page.n::integer AS page, sqlc.embed(record_entries)
FROM (
    SELECT generate_series(0, cardinality(@creatures::text[]) - 1) AS n, unnest(@creatures::text[]) AS creature,
           unnest(@afters::integer[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM record_entries AS e WHERE e.creature = page.creature AND e.sequence > page.after ORDER BY e.sequence LIMIT page.size
) AS record_entries
ORDER BY page.n, record_entries.sequence;

-- name: BestTimePages :many
SELECT page.n::integer AS page, sqlc.embed(record_entries), coalesce((
    SELECT c.payload FROM record_corrections AS c WHERE c.creature = best.creature AND c.entry = best.sequence ORDER BY c.sequence DESC LIMIT 1
), '')::text AS correction
FROM (
    SELECT generate_series(0, cardinality(@creatures::text[]) - 1) AS n, unnest(@creatures::text[]) AS creature,
           unnest(@afters::text[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT DISTINCT ON (timed.track) timed.creature, timed.track, timed.sequence
    FROM (
        SELECT b.creature, b.time_ms, b.sequence, (SELECT s.track FROM track_spellings AS s WHERE s.spelling = b.track) AS track
        FROM best_times AS b WHERE b.creature = page.creature
    ) AS timed
    WHERE timed.track > page.after ORDER BY timed.track, timed.time_ms, timed.sequence LIMIT page.size
) AS best
JOIN record_entries ON record_entries.creature = best.creature AND record_entries.sequence = best.sequence
ORDER BY page.n, best.track;
