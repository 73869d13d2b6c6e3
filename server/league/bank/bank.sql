-- name: Questions :many
SELECT * FROM questions WHERE id = ANY(@ids::text[]);

-- name: QuestionsAfter :many
SELECT * FROM questions
WHERE questions.id > @after AND (@marque::text = '' OR questions.marque = @marque::text)
  AND (sqlc.narg(reported)::boolean IS NULL
       OR sqlc.narg(reported)::boolean = EXISTS (SELECT FROM question_reports AS r WHERE r.question = questions.id AND NOT r.dismissed))
ORDER BY questions.id LIMIT @max_rows;

-- name: CreateMarques :exec
INSERT INTO marques (id, name) SELECT unnest(@ids::text[]), unnest(@names::text[]) ON CONFLICT DO NOTHING;

-- An edit resets the difficulty to the estimate's, unless answers have moved it
-- and the right answer stays the same.
-- name: UpsertQuestions :exec
INSERT INTO questions (id, prompt, options, correct_option, fact, marque, chapter, verified, retired, estimate, difficulty,
                       explanation, key_version, imported)
SELECT id, prompt, ARRAY(SELECT jsonb_array_elements_text(options)), correct_option, fact, marque, chapter,
       verified, retired, estimate, difficulty, explanation, key_version, nullif(imported, 'null')
FROM (
    SELECT unnest(@ids::text[]) AS id, unnest(@prompts::text[]) AS prompt, unnest(@options::jsonb[]) AS options,
           unnest(@correct_options::integer[]) AS correct_option, unnest(@facts::text[]) AS fact,
           unnest(@marques::text[]) AS marque, unnest(@chapters::text[]) AS chapter,
           unnest(@verified::boolean[]) AS verified, unnest(@retired::boolean[]) AS retired,
           unnest(@estimates::text[]) AS estimate, unnest(@difficulties::float8[]) AS difficulty,
           unnest(@explanations::text[]) AS explanation, unnest(@key_versions::integer[]) AS key_version, unnest(@imported::jsonb[]) AS imported
) AS new
ORDER BY id COLLATE "C"
ON CONFLICT (id) DO UPDATE
SET prompt = excluded.prompt, options = excluded.options, correct_option = excluded.correct_option, fact = excluded.fact,
    marque = excluded.marque, chapter = excluded.chapter, verified = excluded.verified, estimate = excluded.estimate,
    explanation = excluded.explanation, key_version = excluded.key_version, imported = excluded.imported,
    -- A voided question stays so, and retired, until it is put differently.
    (voided_by, retired) = (
        SELECT CASE WHEN stays THEN questions.voided_by ELSE 0 END, stays OR excluded.retired
        FROM (
            SELECT questions.voided_by <> 0 AND (questions.prompt, questions.options, questions.correct_option)
                                              = (excluded.prompt, excluded.options, excluded.correct_option) AS stays
        ) AS edit
    ),
    (difficulty, weight) = (
        SELECT CASE WHEN learned THEN questions.difficulty ELSE excluded.difficulty END, CASE WHEN learned THEN questions.weight ELSE 0 END
        FROM (
            SELECT questions.weight > 0
               AND questions.options[questions.correct_option + 1] = excluded.options[excluded.correct_option + 1] AS learned
        ) AS edit
    );

-- name: QuestionsShown :many
SELECT EXISTS (SELECT FROM seen_questions WHERE question = asked.id COLLATE "C" OFFSET 0)
FROM unnest(@ids::text[]) WITH ORDINALITY AS asked (id, n) ORDER BY asked.n;

-- name: VoidOldKey :exec
INSERT INTO corrections (id, kind, preview, reason, digest, requested_at, question, key_version, key_id, actor, status)
VALUES (@id, 'VOID_OLD_KEY', false, 'An edit changed the right answer.', '', @requested_at, @question, @key_version, @key_id, @actor, 'WAITING');

-- name: ResetQuestion :exec
UPDATE questions SET difficulty = @difficulty, weight = @weight, voided_by = @voided_by WHERE id = @id;

-- name: Marques :many
SELECT * FROM marques WHERE id = ANY(@ids::text[]);

-- Each step finds the next marque in the index of questions that are not retired, and so passes over no other.
-- name: MarquePage :many
WITH RECURSIVE asked AS (
    (SELECT q.marque FROM questions AS q WHERE q.marque > @after::text AND NOT q.retired ORDER BY q.marque LIMIT 1)
    UNION ALL
    SELECT next.marque FROM asked
    CROSS JOIN LATERAL (SELECT q.marque FROM questions AS q WHERE q.marque > asked.marque AND NOT q.retired ORDER BY q.marque LIMIT 1) AS next
)
SELECT * FROM marques WHERE id = ANY(ARRAY(SELECT asked.marque FROM asked LIMIT @max_rows)) ORDER BY id;

-- name: LockDifficulties :many
SELECT id, difficulty, weight FROM questions WHERE id = ANY(@ids::text[]) ORDER BY id FOR NO KEY UPDATE;

-- name: UpdateDifficulties :exec
UPDATE questions SET difficulty = new.difficulty, weight = new.weight
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@difficulties::float8[]) AS difficulty, unnest(@weights::float8[]) AS weight) AS new
WHERE questions.id = new.id;

-- name: LockBank :exec
SELECT FROM bank_edition FOR UPDATE;

-- Adds some questions to their marques' counts, or with a sign of -1 takes them out. OFFSET 0 keeps this to the index.
-- name: CountInMarques :exec
UPDATE marques SET verified_questions = verified_questions + counted.change
FROM (
    SELECT q.marque, count(*) * sqlc.arg(sign)::integer AS change FROM unnest(@ids::text[]) AS asked (id)
    CROSS JOIN LATERAL (SELECT marque FROM questions WHERE questions.id = asked.id COLLATE "C" AND verified AND NOT retired OFFSET 0) AS q
    GROUP BY q.marque
) AS counted
WHERE marques.id = counted.marque;
