-- name: PlayersAfter :many
SELECT * FROM players WHERE id > @after ORDER BY id LIMIT @max_rows;

-- A family has one row in projectors and one in outbox_start. Each is read from the top
-- of an index, and the outbox from its start, so that no statement here passes over
-- the dead rows that an old snapshot keeps.

-- name: TryToLead :one
-- The timeout is set in the same statement as the lock is taken, so that there
-- is no moment at which a node could freeze and keep the lock.
SELECT (CASE WHEN pg_try_advisory_lock((SELECT tableoid::bigint FROM projectors WHERE family = @family ORDER BY batch DESC LIMIT 1))
             THEN set_config('idle_session_timeout', '3s', false) IS NOT NULL
             ELSE false END)::boolean AS leads;

-- name: Batch :one
SELECT batch FROM projectors WHERE family = @family ORDER BY batch DESC LIMIT 1;

-- name: PendingOutbox :many
WITH start AS (SELECT s.id FROM outbox_start s WHERE s.family = @family ORDER BY s.id DESC LIMIT 1),
waiting AS NOT MATERIALIZED (
    SELECT o.id, o.players, o.creatures, o.urgent FROM outboxes o WHERE o.family = @family AND o.id >= (SELECT id FROM start)
)
SELECT id, players, creatures
FROM (
    SELECT id, players, creatures, sum(cardinality(players) + cardinality(creatures)) OVER (ORDER BY urgent DESC, id) AS names_so_far
    FROM (
        (SELECT * FROM waiting w WHERE w.urgent ORDER BY w.id LIMIT @max_rows)
        UNION ALL
        (SELECT * FROM waiting w WHERE NOT w.urgent ORDER BY w.id LIMIT @max_rows)
    ) AS oldest
) AS counted
-- The row that reaches the total is the last one taken.
WHERE names_so_far - cardinality(players) - cardinality(creatures) < @names::bigint;

-- name: CommitBatch :exec
WITH done AS (DELETE FROM outboxes o WHERE o.family = @family AND o.id = ANY(@rows::bigint[]))
UPDATE projectors SET batch = @batch
WHERE projectors.family = @family AND projectors.batch = (SELECT p.batch FROM projectors p WHERE p.family = @family ORDER BY p.batch DESC LIMIT 1);

-- name: Progress :one
WITH start AS (SELECT s.id FROM outbox_start s WHERE s.family = @family ORDER BY s.id DESC LIMIT 1),
waiting AS NOT MATERIALIZED (
    SELECT o.id, o.players, o.urgent, o.created_at FROM outboxes o WHERE o.family = @family AND o.id >= (SELECT id FROM start)
),
oldest AS (SELECT w.id, w.created_at FROM waiting w ORDER BY w.id LIMIT 1),
newest AS (SELECT w.id FROM waiting w ORDER BY w.id DESC LIMIT 1),
-- An urgent row without players only wakes subscribers.
oldest_urgent AS (SELECT w.created_at FROM waiting w WHERE w.urgent AND cardinality(w.players) > 0 ORDER BY w.id LIMIT 1)
SELECT
    (SELECT p.batch FROM projectors p WHERE p.family = @family ORDER BY p.batch DESC LIMIT 1)::bigint AS batch,
    coalesce((SELECT id FROM oldest), 0)::bigint AS oldest,
    coalesce((SELECT id FROM newest), 0)::bigint AS newest,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM oldest), 0)::float8 AS lag_seconds,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM oldest_urgent), 0)::float8 AS urgent_lag_seconds;

-- name: MarquesWithQuestions :many
SELECT id FROM marques WHERE verified_questions >= @verified_questions;
