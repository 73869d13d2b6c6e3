-- name: NewestInFeed :one
SELECT id, stamp FROM feed ORDER BY id DESC LIMIT 1;

-- A transaction that has drawn an id holds both these locks until it ends. Either alone
-- proves nothing: preparing a statement takes the one, and reading pg_sequences the other.
-- name: FeedWriters :many
SELECT virtualtransaction::text FROM pg_catalog.pg_locks
WHERE relation IN ('feed'::regclass, 'feed_id_seq'::regclass) AND mode = 'RowExclusiveLock'
  AND database = (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database())
GROUP BY virtualtransaction HAVING count(DISTINCT relation) = 2;

-- The search for an earlier row goes down from the cursor, since an old snapshot keeps trimmed rows at the start.
-- name: FindCursors :one
SELECT EXISTS (SELECT FROM feed AS f WHERE f.id = @after_id AND f.stamp = @after_stamp) AS has_after,
       EXISTS (SELECT FROM feed AS f WHERE f.id = @through_id AND f.stamp = @through_stamp) AS has_through,
       ((SELECT f.id FROM feed AS f WHERE f.id <= @after_id ORDER BY f.id DESC LIMIT 1) IS NOT NULL)::boolean AS reaches_back,
       coalesce((SELECT bool_or(e.id >= @after_id) AND NOT bool_or(e.id > @after_id AND e.kind = ANY(@kinds::text[])) FROM feed_expired AS e), false)::boolean AS spared;

-- Reads at most a page of each kind, however rare it is. With "kind =", the planner could walk the whole feed by id instead.
-- name: FeedItems :many
SELECT * FROM feed WHERE id = ANY(ARRAY(
    SELECT found.id FROM (SELECT unnest(@kinds::text[]) AS kind) AS wanted CROSS JOIN LATERAL (
        SELECT f.id FROM feed AS f
        WHERE (f.kind, f.id) > (wanted.kind, @after::bigint) AND f.kind <= wanted.kind AND f.id <= @through::bigint
        ORDER BY f.kind, f.id LIMIT @max_rows::integer
    ) AS found
    ORDER BY found.id LIMIT @max_rows::integer
))
ORDER BY id;

-- name: FeedRows :many
SELECT * FROM feed WHERE id > @after AND id <= @through ORDER BY id LIMIT @max_rows;

-- name: OldestHighlights :many
SELECT * FROM feed
WHERE id > @after AND id <= @through AND kind IN ('PROMOTION', 'TRACK_RECORD', 'SEASON_ENDED', 'TOURNAMENT_ENDED') AND withheld_for IS NULL
ORDER BY id LIMIT @max_rows;

-- name: NewestHighlights :many
SELECT * FROM feed
WHERE id <= @through AND kind IN ('PROMOTION', 'TRACK_RECORD', 'SEASON_ENDED', 'TOURNAMENT_ENDED') AND withheld_for IS NULL
ORDER BY id DESC LIMIT @max_rows;

-- name: LockHighlights :exec
SELECT pg_advisory_xact_lock('highlight_returns'::regclass::integer, 0);

-- name: WithholdHighlights :exec
UPDATE feed SET withheld_for = (@players::bigint[])[array_position(@ids::bigint[], id)] WHERE id = ANY(@ids::bigint[]);

-- Has those put back that wait for no player, as a correction does.
-- name: ReturnHighlights :exec
INSERT INTO highlight_returns (player) VALUES (0);

-- A player who has hidden again meanwhile will be queued again.
-- name: RestoreHighlights :exec
WITH returned AS (DELETE FROM highlight_returns RETURNING player)
UPDATE feed SET withheld_for = NULL
WHERE withheld_for = ANY(ARRAY(
    SELECT returned.player FROM returned
    WHERE (SELECT (p.hidden OR p.excluded) AND NOT p.deleted FROM players AS p WHERE p.id = returned.player) IS NOT TRUE
));

-- Only the start of the feed is ever cut. The last row of what is cut stays, and so does the last
-- that is no note, as a blank. So a reader who holds the cursor of any row has missed nothing.
-- name: TrimFeed :one
WITH oldest AS (
    SELECT f.id, f.kind, f.at, bool_and(f.at < @before::timestamptz) OVER (ORDER BY f.id) AS expired
    FROM feed AS f WHERE f.id <= @through ORDER BY f.id LIMIT @max_rows
),
last AS (
    SELECT max(oldest.id) AS id, max(oldest.id) FILTER (WHERE oldest.kind <> 'RACE_NOTE') AS item
    FROM oldest WHERE oldest.expired
),
noted AS (
    INSERT INTO feed_expired (kind, id, at)
    SELECT oldest.kind, max(oldest.id), max(oldest.at) FROM oldest WHERE oldest.expired GROUP BY oldest.kind ORDER BY oldest.kind
    ON CONFLICT (kind) DO UPDATE SET id = excluded.id, at = excluded.at WHERE excluded.id > feed_expired.id
),
blanked AS (
    UPDATE feed SET kind = DEFAULT, player = DEFAULT, subject = DEFAULT, first_change = DEFAULT, last_change = DEFAULT, withheld_for = DEFAULT
    WHERE feed.id = (SELECT item FROM last) AND feed.kind <> ''
),
cut AS (DELETE FROM feed WHERE feed.id < (SELECT id FROM last) AND feed.id IS DISTINCT FROM (SELECT item FROM last) RETURNING 1)
SELECT count(*) FROM cut;

-- Finds the races that the feed lacks, repeats or invents. The feed holds only those since its
-- oldest row, so the search for missing ones starts at the first race that was added ten minutes
-- after that. A race that was numbered a moment earlier may have been added later.
-- name: AuditFeed :one
WITH items AS (
    SELECT f.subject COLLATE "C" AS race, count(*) AS times, min(f.at) AS at FROM feed AS f WHERE f.kind = 'RACE_FINISHED' GROUP BY 1
),
due AS (
    SELECT r.id AS race FROM races AS r WHERE r.status = 'FINISHED' AND NOT r.late AND r.number >= (
        SELECT min(first.number) FROM races AS first JOIN items ON items.race = first.id
        WHERE first.status = 'FINISHED' AND items.at > (SELECT cut.at + interval '10 minutes' FROM feed AS cut ORDER BY cut.id LIMIT 1)
    )
)
SELECT (SELECT count(*) FROM items) AS races,
       ARRAY(SELECT due.race FROM due WHERE NOT EXISTS (SELECT FROM items WHERE items.race = due.race) ORDER BY 1 LIMIT @max_rows::integer)::text[] AS missing,
       ARRAY(SELECT items.race FROM items WHERE items.times > 1 ORDER BY 1 LIMIT @max_rows::integer)::text[] AS repeated,
       ARRAY(
           SELECT items.race FROM items WHERE NOT EXISTS (SELECT FROM races AS r WHERE r.id = items.race AND r.status = 'FINISHED')
           ORDER BY 1 LIMIT @max_rows::integer
       )::text[] AS unfinished;
