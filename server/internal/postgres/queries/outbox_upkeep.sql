-- All families draw their ids from one sequence.
-- name: LastOutboxID :one
SELECT coalesce(pg_sequence_last_value('outbox_id_seq'), 0)::bigint;

-- An INSERT takes this lock before it draws an id, and keeps it until its transaction has ended.
-- name: OutboxWriters :many
SELECT virtualtransaction::text FROM pg_catalog.pg_locks
WHERE mode = 'RowExclusiveLock' AND relation IN (SELECT inhrelid FROM pg_catalog.pg_inherits WHERE inhparent = 'outboxes'::regclass);

-- name: MoveOutboxStart :exec
WITH start AS (SELECT s.id FROM outbox_start s WHERE s.family = @family ORDER BY s.id DESC LIMIT 1),
next AS (
    SELECT least(
        sqlc.arg(last_final)::bigint + 1,
        (SELECT o.id FROM outboxes o WHERE o.family = @family AND o.id >= (SELECT id FROM start) ORDER BY o.id LIMIT 1)
    ) AS id
)
UPDATE outbox_start SET id = (SELECT id FROM next)
WHERE outbox_start.family = @family AND outbox_start.id = (SELECT id FROM start) AND outbox_start.id <> (SELECT id FROM next);

-- The players are listed by the first row that names them, and cut into parts of
-- row_size. Each part is written to the first row of any player in it. No row holds
-- more than row_size, so no two parts get the same one. The creatures' rows are
-- merged in the same way.
-- name: CompactOutbox :one
WITH start AS (SELECT s.id FROM outbox_start s WHERE s.family = @family ORDER BY s.id DESC LIMIT 1),
oldest AS (
    SELECT o.id, o.players, o.creatures FROM outboxes o
    WHERE o.family = @family AND o.id >= (SELECT id FROM start) AND NOT o.urgent AND cardinality(o.players) <= sqlc.arg(row_size)::integer
    ORDER BY o.id LIMIT @max_rows
),
taken AS (
    SELECT counted.id, counted.players, counted.creatures
    FROM (
        SELECT oldest.id, oldest.players, oldest.creatures,
               sum(cardinality(oldest.players) + cardinality(oldest.creatures)) OVER (ORDER BY oldest.id) AS running_total
        FROM oldest
    ) AS counted
    WHERE counted.running_total <= sqlc.arg(max_names)::bigint
),
listed AS (
    SELECT named.player, min(named.id) AS first_row,
           (row_number() OVER (ORDER BY min(named.id), named.player) - 1) / sqlc.arg(row_size)::integer AS part
    FROM (SELECT taken.id, unnest(taken.players) AS player FROM taken) AS named
    GROUP BY named.player
),
listed_creatures AS (
    SELECT named.creature, min(named.id) AS first_row,
           (row_number() OVER (ORDER BY min(named.id), named.creature) - 1) / sqlc.arg(row_size)::integer AS part
    FROM (SELECT taken.id, unnest(taken.creatures) COLLATE "C" AS creature FROM taken) AS named
    GROUP BY named.creature
),
parts AS (
    SELECT min(first_row) AS id, array_agg(player ORDER BY player) AS players, '{}'::text[] AS creatures FROM listed GROUP BY part
    UNION ALL
    SELECT min(first_row), '{}'::bigint[], array_agg(creature ORDER BY creature) FROM listed_creatures GROUP BY part
),
rewritten AS (
    UPDATE outboxes o SET players = parts.players, creatures = parts.creatures FROM parts
    WHERE o.family = @family AND o.id = parts.id AND (o.players <> parts.players OR o.creatures <> parts.creatures)
),
emptied AS (
    DELETE FROM outboxes o WHERE o.family = @family AND o.id = ANY (ARRAY(SELECT taken.id FROM taken EXCEPT SELECT parts.id FROM parts))
)
SELECT (SELECT count(*) FROM taken) AS took, (SELECT count(*) FROM parts) AS kept;
