-- name: PlayersAfter :many
SELECT * FROM players WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: TryToLead :one
-- The timeout is set in the same statement as the lock is taken, so that there
-- is no moment at which a node could freeze and keep the lock.
SELECT (CASE WHEN pg_try_advisory_lock('projector'::regclass::bigint)
             THEN set_config('idle_session_timeout', '3s', false) IS NOT NULL
             ELSE false END)::boolean AS leads;

-- name: Batch :one
SELECT batch FROM projector;

-- name: PendingOutbox :many
SELECT id, players
FROM (
    SELECT id, players, sum(cardinality(players)) OVER (ORDER BY urgent DESC, id) AS running_total
    FROM (
        (SELECT o.id, o.players, o.urgent FROM outbox o WHERE o.urgent ORDER BY o.id LIMIT @max_rows)
        UNION ALL
        (SELECT o.id, o.players, o.urgent FROM outbox o WHERE NOT o.urgent ORDER BY o.id LIMIT @max_rows)
    ) AS oldest
) AS counted
-- The row that reaches the total is the last one taken.
WHERE running_total - cardinality(players) < @players::bigint;

-- name: CommitBatch :exec
WITH done AS (DELETE FROM outbox WHERE id = ANY(@rows::bigint[]))
UPDATE projector SET batch = @batch;

-- name: Progress :one
SELECT
    batch,
    coalesce((SELECT min(id) FROM outbox), 0)::bigint AS oldest,
    coalesce((SELECT max(id) FROM outbox), 0)::bigint AS newest,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM outbox ORDER BY id LIMIT 1), 0)::float8 AS lag_seconds,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM outbox WHERE urgent ORDER BY id LIMIT 1), 0)::float8 AS urgent_lag_seconds
FROM projector;
