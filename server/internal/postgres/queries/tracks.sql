-- Only a track that has a best time is listed.
-- name: Tracks :many
SELECT DISTINCT ON (s.track) s.track AS id, s.spelling AS name
FROM track_spellings AS s
CROSS JOIN LATERAL (
    SELECT 1 AS timed FROM track_spellings AS same
    CROSS JOIN LATERAL (SELECT b.time_ms FROM best_times AS b WHERE b.track = same.spelling ORDER BY b.time_ms LIMIT 1) AS best
    WHERE same.track = s.track LIMIT 1
) AS timed
WHERE s.track >= @from_track::text AND s.track <> @except_track::text
ORDER BY s.track, s.number
LIMIT @max_rows;

-- name: TrackRecords :many
SELECT s.track, min(best.time_ms)::integer AS time_ms
FROM track_spellings AS s
CROSS JOIN LATERAL (SELECT b.time_ms FROM best_times AS b WHERE b.track = s.spelling ORDER BY b.time_ms LIMIT 1) AS best
WHERE s.track = ANY(@tracks::text[])
GROUP BY s.track;

-- name: GuessedSpellings :many
SELECT spelling FROM track_spellings WHERE guessed ORDER BY spelling LIMIT @max_rows;

-- name: KeySpellings :exec
UPDATE track_spellings SET track = keyed.track, guessed = false
FROM (SELECT unnest(@spellings::text[]) AS spelling, unnest(@tracks::text[]) AS track) AS keyed
WHERE track_spellings.spelling = keyed.spelling;
