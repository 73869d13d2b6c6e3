-- name: LogRaces :exec
INSERT INTO race_log (place, race, rule_set, sheet)
SELECT (SELECT nextval('race_places')) + generate_series(1, cardinality(@races::text[])), unnest(@races::text[]),
       @rule_set::integer, unnest(@sheets::bytea[]);

-- name: AddRaceEntries :exec
INSERT INTO race_entries (player, race) SELECT unnest(@players::bigint[]), unnest(@races::text[]);

-- name: NextPlace :one
SELECT nextval('race_places')::bigint;

-- A transaction that has taken places holds a lock on their sequence until it ends.
-- name: PlaceTakers :many
SELECT virtualtransaction::text FROM pg_catalog.pg_locks
WHERE relation = 'race_places'::regclass AND mode = 'RowExclusiveLock'
  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database());

-- name: LogPage :many
SELECT * FROM race_log WHERE place > @after AND place <= @through ORDER BY place LIMIT @max_rows;

-- name: LoggedRaces :many
SELECT * FROM race_log WHERE race = ANY(@races::text[]);

-- name: CountLogged :one
SELECT count(*) FROM race_log WHERE place > @after;

-- name: SaveSheets :exec
UPDATE race_log SET sheet = new.sheet
FROM (SELECT unnest(@places::bigint[]) AS place, unnest(@sheets::bytea[]) AS sheet) AS new
WHERE race_log.place = new.place;

-- name: TryLockHistory :one
SELECT pg_try_advisory_xact_lock('race_log'::regclass::bigint);

-- name: HistoryNeedsWork :one
SELECT (EXISTS (SELECT FROM race_log WHERE sheet IS NULL) OR EXISTS (SELECT FROM unforgotten) OR NOT judged)::boolean FROM early_history;

-- name: CountRaces :one
SELECT count(*) FROM (SELECT FROM race_log LIMIT @max_rows) AS counted;
