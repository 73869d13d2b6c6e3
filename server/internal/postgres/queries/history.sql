-- name: AddRatingChanges :exec
INSERT INTO rating_changes (player, sequence, discipline, at, before, after, level_before, level_after, private, race, marque, license_before, correction)
SELECT unnest(@players::bigint[]), unnest(@sequences::integer[]), unnest(@disciplines::text[]),
       unnest(@ats::timestamptz[]), unnest(@befores::float8[]), unnest(@afters::float8[]),
       unnest(@levels_before::smallint[]), unnest(@levels_after::smallint[]), unnest(@privates::boolean[]),
       unnest(@races::text[]), unnest(@marques::text[]), unnest(@licenses_before::bytea[]), unnest(@corrections::boolean[]);

-- LIMIT 1 makes this one index look-up for each key, even if the table was small when it was planned.
-- name: RatingChanges :many
SELECT rating_changes.*
FROM (SELECT unnest(@players::bigint[]) AS player, unnest(@sequences::integer[]) AS sequence) AS wanted
CROSS JOIN LATERAL (
    SELECT * FROM rating_changes AS c WHERE c.player = wanted.player AND c.sequence = wanted.sequence LIMIT 1
) AS rating_changes;

-- Each discipline's branch reads its own partition. Changes too old to be public
-- are cut after the limit, so that no page searches a long history for recent ones.
-- name: HistoryPages :many
SELECT page.n::integer AS page, sqlc.embed(rating_changes)
FROM (
    SELECT generate_series(0, cardinality(@players::bigint[]) - 1) AS n, unnest(@players::bigint[]) AS player,
           unnest(@disciplines::text[]) AS discipline, unnest(@marques::text[]) AS marque,
           unnest(@publics::boolean[]) AS public, unnest(@belows::integer[]) AS below, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    (
        SELECT * FROM rating_changes AS c
        WHERE page.discipline = 'RACING' AND c.discipline = 'RACING' AND c.player = page.player AND c.sequence < page.below
        ORDER BY c.sequence DESC LIMIT page.size
    ) UNION ALL (
        SELECT * FROM rating_changes AS c
        WHERE page.discipline = 'QUIZ' AND c.discipline = 'QUIZ' AND c.player = page.player AND c.sequence < page.below
          AND c.marque = page.marque AND NOT (page.public AND c.private)
        ORDER BY c.sequence DESC LIMIT page.size
    )
) AS rating_changes
WHERE page.discipline = 'RACING' OR NOT page.public OR rating_changes.at > @public_since::timestamptz
ORDER BY page.n, rating_changes.sequence DESC;

-- name: ChangesBetween :many
SELECT * FROM rating_changes
WHERE player = @player AND sequence > @after_sequence AND sequence <= @through_sequence
  AND (@discipline::text = '' OR discipline = @discipline::text)
  AND (NOT @public::boolean OR discipline = 'RACING' OR NOT private AND at > @public_since::timestamptz)
ORDER BY sequence LIMIT @max_rows;

-- The change that follows the last one at or before the time. A result is seldom
-- very late, so the search starts from the newest.
-- name: LicensesAt :many
SELECT asked.player::bigint AS player, next.at, next.license_before
FROM (SELECT unnest(@players::bigint[]) AS player, unnest(@ats::timestamptz[]) AS at) AS asked
CROSS JOIN LATERAL (
    SELECT c.at, c.sequence, c.license_before FROM rating_changes AS c
    WHERE c.discipline = 'RACING' AND c.player = asked.player AND c.license_before IS NOT NULL AND c.sequence > coalesce((
        SELECT e.sequence FROM rating_changes AS e WHERE e.discipline = 'RACING' AND e.player = asked.player AND e.at <= asked.at
        ORDER BY e.sequence DESC LIMIT 1
    ), 0)
    ORDER BY c.sequence LIMIT 1
) AS next
ORDER BY next.sequence;
