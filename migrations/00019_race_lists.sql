-- What it takes to list races. Indexes on the stored document serve whichever
-- release wrote it, and need no row to be rewritten. They are built while races
-- go on, and every statement can safely be run again.
-- +goose NO TRANSACTION
-- +goose Up

-- A race that was there before the column counts as opened by this migration.
ALTER TABLE races ADD COLUMN IF NOT EXISTS opened_at timestamptz NOT NULL DEFAULT now();

-- The time by which a race is listed. A stored time always has its offset, so no
-- setting changes the result. PL/pgSQL, unlike SQL, is not planned again in each statement.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION race_time(race jsonb, opened_at timestamptz) RETURNS timestamptz LANGUAGE plpgsql IMMUTABLE AS $$
BEGIN
    RETURN coalesce((race ->> 'finishedAt')::timestamptz, opened_at);
END
$$;
-- +goose StatementEnd

DROP INDEX CONCURRENTLY IF EXISTS races_by_time;
CREATE INDEX CONCURRENTLY races_by_time
ON races (((race ->> 'status') COLLATE "C"), (race @> '{"terms": {"paid": true}}'), race_time(race, opened_at), id);

-- Without fastupdate, no race has to wait while the entries of many others are merged in.
DROP INDEX CONCURRENTLY IF EXISTS races_by_creature;
CREATE INDEX CONCURRENTLY races_by_creature
ON races USING gin (jsonb_path_query_array(race, '$.entries[*].creature') jsonb_path_ops) WITH (fastupdate = off)
WHERE race @? '$.entries[*].creature';

-- Names the expressions of those indexes, so that a query cannot miss one by spelling it differently.
CREATE OR REPLACE VIEW listed_races AS
SELECT id,
       ((race ->> 'status') COLLATE "C")::text AS status,
       (race @> '{"terms": {"paid": true}}')::boolean AS paid,
       race_time(race, opened_at)::timestamptz AS at,
       (race @? '$.entries[*].creature')::boolean AS has_creatures,
       jsonb_path_query_array(race, '$.entries[*].creature')::jsonb AS creatures,
       (race -> 'entries')::jsonb AS entries
FROM races;
