-- Enters what the first release stored in the tables of migration 8. This is a
-- transaction of its own, so that races go on meanwhile.
-- +goose Up

INSERT INTO race_log (place, race)
SELECT row_number() OVER (ORDER BY (race ->> 'finishedAt')::timestamptz, id), id FROM races WHERE race ->> 'status' = 'FINISHED'
ON CONFLICT (race) DO NOTHING;

INSERT INTO race_entries
SELECT (entry ->> 'player')::bigint, id FROM races, jsonb_array_elements(race -> 'entries') AS entry WHERE entry ? 'player'
ON CONFLICT DO NOTHING;
