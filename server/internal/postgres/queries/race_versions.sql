-- A row's xmin changes whenever the row does.
-- name: RaceVersions :many
SELECT races.id, concat(races.xmin, (
    SELECT string_agg(concat(
        ' ', (SELECT p.xmin FROM players AS p WHERE p.id = (entry ->> 'player')::bigint),
        ' ', (SELECT c.xmin FROM creatures AS c WHERE c.id = entry ->> 'creature')
    ), '')
    FROM jsonb_array_elements(races.race -> 'entries') AS entry
))::text AS version
FROM races WHERE races.id = ANY(@ids::text[]);
