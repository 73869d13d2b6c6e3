-- Candidates is planned for each call, since the best index depends on its
-- arguments. Sorting is ruled out, so that it reads no row past its limit.
-- name: PlanForDrawing :exec
SELECT set_config('plan_cache_mode', 'force_custom_plan', true), set_config('enable_sort', 'off', true);

-- name: Candidates :many
SELECT id, fact FROM questions
WHERE NOT retired AND lot >= @from_lot AND lot < @below_lot
  AND (verified OR NOT @verified_only::boolean)
  AND (@marque::text = '' OR marque = @marque::text)
  AND (@chapter::text = '' OR chapter = @chapter::text)
  AND (@estimate::text = '' OR estimate = @estimate::text)
  AND fact <> ALL(coalesce(@stale_facts::text[], '{}'))
  AND (@unseen_by::bigint = 0 OR NOT has_seen(@unseen_by::bigint, fact))
ORDER BY lot LIMIT @max_rows;

-- name: Daily :many
SELECT unnest(questions)::text FROM dailies WHERE day = @day;

-- name: DailyFacts :many
SELECT q.fact FROM dailies AS d JOIN questions AS q ON q.id = ANY(d.questions) WHERE d.day >= @from_day AND d.day < @before_day;

-- If two transactions draw a day's questions at once, both get the first one's.
-- name: KeepDaily :one
INSERT INTO dailies (day, questions) VALUES (@day, @questions)
ON CONFLICT (day) DO UPDATE SET questions = dailies.questions
RETURNING questions;

-- name: QuestionToShow :one
SELECT sqlc.embed(questions), has_seen(@player::bigint, fact)::boolean AS seen FROM questions WHERE id = @id;

-- name: MarkSeen :exec
INSERT INTO seen_questions (player, question) SELECT unnest(@players::bigint[]), unnest(@questions::text[])
ON CONFLICT DO NOTHING;

-- name: SeenFacts :many
SELECT asked.player::bigint AS player, asked.fact::text AS fact
FROM (SELECT unnest(@players::bigint[]) AS player, unnest(@facts::text[]) AS fact) AS asked
WHERE has_seen(asked.player, asked.fact);

-- What a player has seen is read once, however many of their pools are asked about.
-- name: UnseenFacts :many
WITH known AS (
    SELECT DISTINCT seen.player, twin.marque, twin.fact
    FROM seen_questions AS seen
    JOIN questions AS q ON q.id = seen.question
    JOIN questions AS twin ON twin.fact = q.fact
    WHERE seen.player = ANY(@players::bigint[]) AND twin.verified AND NOT twin.retired
), counts AS (
    SELECT player, marque, count(*) AS facts FROM known WHERE marque <> '' GROUP BY player, marque
    UNION ALL
    SELECT player, '', count(DISTINCT fact) FROM known GROUP BY player
)
SELECT (
    CASE WHEN pool.marque = '' THEN (SELECT b.verified_facts FROM bank AS b) ELSE coalesce(marques.verified_facts, 0) END
    - coalesce(counts.facts, 0)
)::integer AS unseen
FROM (
    SELECT generate_series(0, cardinality(@players::bigint[]) - 1) AS n, unnest(@players::bigint[]) AS player,
           unnest(@marques::text[]) AS marque
) AS pool
LEFT JOIN marques ON marques.id = pool.marque
LEFT JOIN counts ON counts.player = pool.player AND counts.marque = pool.marque
ORDER BY pool.n;
