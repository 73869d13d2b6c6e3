-- name: PlayersAfter :many
SELECT * FROM players WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: TryToLead :one
-- The timeout is set in the same statement as the lock is taken, so that there
-- is no moment at which a node could freeze and keep the lock.
SELECT (CASE WHEN pg_try_advisory_lock('projector'::regclass::bigint)
             THEN set_config('idle_session_timeout', '3s', false) IS NOT NULL
             ELSE false END)::boolean AS leads;

-- The tables projector and outbox_start have one row each. It is read from the top
-- of an index, and the outbox from its start, so that no statement here passes over
-- the dead rows that an old snapshot keeps.

-- name: Batch :one
SELECT batch FROM projector ORDER BY batch DESC LIMIT 1;

-- name: PendingOutbox :many
WITH start AS (SELECT s.id FROM outbox_start s ORDER BY s.id DESC LIMIT 1)
SELECT id, players, creatures
FROM (
    SELECT id, players, creatures,
           sum(cardinality(players)) OVER (ORDER BY urgent DESC, id) AS players_so_far,
           sum(cardinality(creatures)) OVER (ORDER BY urgent DESC, id) AS creatures_so_far
    FROM (
        (SELECT o.id, o.players, o.creatures, o.urgent FROM outbox o WHERE o.id >= (SELECT id FROM start) AND o.urgent ORDER BY o.id LIMIT @max_rows)
        UNION ALL
        (SELECT o.id, o.players, o.creatures, o.urgent FROM outbox o WHERE o.id >= (SELECT id FROM start) AND NOT o.urgent ORDER BY o.id LIMIT @max_rows)
    ) AS oldest
) AS counted
-- The row that reaches either total is the last one taken.
WHERE players_so_far - cardinality(players) < @players::bigint AND creatures_so_far - cardinality(creatures) < @creatures::bigint;

-- name: CommitBatch :exec
WITH done AS (DELETE FROM outbox WHERE id = ANY(@rows::bigint[]))
UPDATE projector SET batch = @batch WHERE batch = (SELECT p.batch FROM projector p ORDER BY p.batch DESC LIMIT 1);

-- name: Progress :one
WITH start AS (SELECT s.id FROM outbox_start s ORDER BY s.id DESC LIMIT 1),
oldest AS (SELECT o.id, o.created_at FROM outbox o WHERE o.id >= (SELECT id FROM start) ORDER BY o.id LIMIT 1),
newest AS (SELECT o.id FROM outbox o WHERE o.id >= (SELECT id FROM start) ORDER BY o.id DESC LIMIT 1),
-- An urgent row without players only wakes subscribers.
oldest_urgent AS (
    SELECT o.created_at FROM outbox o WHERE o.id >= (SELECT id FROM start) AND o.urgent AND cardinality(o.players) > 0 ORDER BY o.id LIMIT 1
)
SELECT
    (SELECT p.batch FROM projector p ORDER BY p.batch DESC LIMIT 1)::bigint AS batch,
    coalesce((SELECT id FROM oldest), 0)::bigint AS oldest,
    coalesce((SELECT id FROM newest), 0)::bigint AS newest,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM oldest), 0)::float8 AS lag_seconds,
    coalesce((SELECT extract(epoch FROM now() - created_at) FROM oldest_urgent), 0)::float8 AS urgent_lag_seconds;

-- name: MarquesWithQuestions :many
SELECT id FROM marques WHERE verified_questions >= @verified_questions;
