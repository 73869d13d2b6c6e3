-- One statement reads both, so that a race which is being taken over is in exactly one of them.
-- name: StoredHonors :many
SELECT p.id, p.wins, p.podiums,
       (CASE WHEN EXISTS (SELECT FROM race_log WHERE sheet IS NULL) THEN ARRAY(
           SELECT e.race FROM race_entries AS e JOIN race_log AS l ON l.race = e.race WHERE e.player = p.id AND l.sheet IS NULL
       ) END)::text[] AS uncounted
FROM players AS p WHERE p.id = ANY(@ids::bigint[]) AND NOT p.deleted;

-- name: LockPlayerIDs :exec
SELECT FROM players WHERE id = ANY(@ids::bigint[]) ORDER BY id FOR NO KEY UPDATE;

-- name: AddHonors :exec
UPDATE players SET wins = players.wins + more.wins, podiums = players.podiums + more.podiums
FROM (SELECT unnest(@ids::bigint[]) AS id, unnest(@wins::integer[]) AS wins, unnest(@podiums::integer[]) AS podiums) AS more
WHERE players.id = more.id AND NOT players.deleted;

-- A race that a player ran while excluded is left out, since the answer is public.
-- name: RacedOnlyBots :many
SELECT p.id FROM players AS p
CROSS JOIN LATERAL (
    SELECT FROM race_entries AS e JOIN races AS r ON r.id = e.race
    WHERE e.player = p.id AND r.race ->> 'status' = 'FINISHED' AND r.revision IS NULL
      AND NOT r.race -> 'entries' @> jsonb_build_array(jsonb_build_object('player', p.id, 'excluded', true))
    LIMIT 1
) AS unrated
WHERE p.id = ANY(@ids::bigint[]) AND p.races = 0;
