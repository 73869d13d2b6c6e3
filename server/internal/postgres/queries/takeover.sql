-- name: UnorderedRaces :many
SELECT place, race FROM race_log WHERE sheet IS NULL AND rule_set IS NULL ORDER BY place;

-- A race comes after the one that gave each of its players their rating change
-- before, and after each of its creatures' entry before.
-- name: UnorderedPairs :many
WITH entries AS (
    SELECT l.race AS id, jsonb_array_elements(r.race -> 'entries') AS entry
    FROM race_log AS l JOIN races AS r ON r.id = l.race WHERE l.sheet IS NULL AND l.rule_set IS NULL
), rides AS (
    SELECT (e.payload::jsonb ->> 'race') COLLATE "C" AS id, e.creature, e.sequence
    FROM record_entries AS e WHERE e.creature IN (SELECT entry ->> 'creature' FROM entries)
), pairs AS (
    SELECT id, lag(id) OVER (PARTITION BY entry ->> 'player' ORDER BY (entry ->> 'change')::integer) AS earlier
    FROM entries WHERE entry ->> 'change' IS NOT NULL
    UNION
    SELECT id, lag(id) OVER (PARTITION BY creature ORDER BY sequence) FROM rides WHERE id IN (SELECT id FROM entries)
)
SELECT id::text AS race, earlier::text AS earlier FROM pairs WHERE earlier IS NOT NULL ORDER BY id, earlier;

-- name: ClearPlaces :exec
DELETE FROM race_log WHERE place = ANY(@places::bigint[]);

-- name: PlaceRaces :exec
INSERT INTO race_log (place, race, rule_set) SELECT unnest(@places::bigint[]), unnest(@races::text[]), (SELECT min(id) FROM rule_sets);

-- name: OrderedWithoutSheet :many
SELECT * FROM race_log WHERE sheet IS NULL AND rule_set IS NOT NULL ORDER BY place LIMIT @max_rows;

-- name: WasRidden :one
SELECT EXISTS (SELECT FROM record_entries WHERE creature = @creature AND payload::jsonb ->> 'race' = @race::text);

-- name: EarlyHistory :one
SELECT judged, mismatch FROM early_history;

-- name: JudgeEarlyHistory :exec
UPDATE early_history SET judged = true, mismatch = @mismatch;

-- name: EarlyArchives :many
SELECT season FROM archives WHERE rule_set IS NULL;
