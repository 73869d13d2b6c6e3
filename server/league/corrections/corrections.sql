-- name: CreateCorrection :one
INSERT INTO corrections (id, kind, preview, reason, digest, requested_at, player, since, results, question, reverts, revision, in_quiz, key_id, actor, status)
VALUES (@id, @kind, @preview, @reason, @digest, @requested_at, nullif(@player::bigint, 0), @since,
        nullif(@results::jsonb, 'null'), @question, nullif(@reverts::bigint, 0), @revision, @in_quiz, @key_id, @actor, 'WAITING')
RETURNING number;

-- name: DeleteCorrection :exec
WITH
    no_races AS (DELETE FROM correction_races WHERE correction_races.correction = @number),
    no_moves AS (DELETE FROM correction_moves WHERE correction_moves.correction = @number)
DELETE FROM corrections WHERE corrections.number = @number;

-- name: Corrections :many
SELECT sqlc.embed(corrections), coalesce(revert.id, '')::text AS reverted_by, coalesce(original.id, '')::text AS reverts_id
FROM corrections LEFT JOIN corrections AS revert ON revert.reverts = corrections.number AND NOT revert.preview AND revert.status <> 'FAILED'
LEFT JOIN corrections AS original ON original.number = corrections.reverts
WHERE corrections.id = ANY(@ids::text[]);

-- name: CorrectionIDs :many
SELECT c.id FROM corrections AS c
WHERE c.number < @below AND CASE WHEN c.question = '' THEN @of_races::boolean ELSE @of_questions::boolean END
  AND @player::bigint IN (0, c.player) AND @question::text IN ('', c.question)
  AND (@race::text = '' OR c.number = ANY(ARRAY(SELECT r.correction FROM correction_races AS r WHERE r.race = @race::text)))
  AND (@other::text = '' OR c.number = ANY(ARRAY(
      SELECT DISTINCT shared.correction
      FROM corrections AS other JOIN correction_races AS r ON r.correction = other.number JOIN correction_races AS shared ON shared.race = r.race
      WHERE other.id = @other::text AND shared.correction <> other.number
  )))
ORDER BY c.number DESC LIMIT @max_rows;

-- name: UnfinishedCorrections :many
SELECT id FROM corrections WHERE status IN ('WAITING', 'RUNNING') ORDER BY number LIMIT @max_rows;

-- name: BeginCorrection :one
UPDATE corrections SET status = 'RUNNING', progress = 0, attempts = attempts + 1 WHERE number = @number RETURNING attempts;

-- name: ReportCorrection :exec
UPDATE corrections SET status = @status, progress = @progress, failure = @failure, move_count = @move_count
WHERE number = @number AND status IN ('WAITING', 'RUNNING');

-- name: AddCorrectionRaces :exec
INSERT INTO correction_races (correction, race, entry) SELECT @correction, unnest(@races::text[]), 0;

-- name: AddStruckRaces :exec
INSERT INTO correction_races (correction, race, entry)
SELECT @correction, r.id, line.entry
FROM logbook AS line CROSS JOIN LATERAL (SELECT * FROM races WHERE races.number = line.race LIMIT 1) AS r
WHERE line.player = @player::bigint AND line.at >= coalesce(sqlc.narg(since)::timestamptz, '-infinity') AND r.status = 'FINISHED';

-- name: CopyCorrectionRaces :exec
INSERT INTO correction_races (correction, race, entry)
SELECT @correction, r.race, r.entry FROM correction_races AS r WHERE r.correction = @original
ON CONFLICT DO NOTHING;

-- name: CorrectionReach :one
SELECT count(*) AS races, coalesce(min(races.number), 0)::bigint AS first_race
FROM correction_races AS r JOIN races ON races.id = r.race WHERE r.correction = @correction;

-- name: CorrectionRaces :many
SELECT r.race FROM correction_races AS r
WHERE r.correction = @correction AND (NOT @paid_only::boolean OR (SELECT races.paid FROM races WHERE races.id = r.race));

-- name: PayoutRaces :many
SELECT race FROM correction_races WHERE correction = @correction AND needs_payout;

-- Every correction of some races that is in force once one more is applied.
-- name: Rulings :many
SELECT asked.race::text AS race, ruling.kind, ruling.entry, ruling.results
FROM (SELECT unnest(@races::text[]) AS race) AS asked
CROSS JOIN LATERAL (
    SELECT c.number, c.kind, c.results, r.entry FROM correction_races AS r JOIN corrections AS c ON c.number = r.correction
    WHERE r.race = asked.race AND (c.status = 'APPLIED' OR c.number = @correction::bigint) AND NOT EXISTS (
        SELECT FROM corrections AS revert WHERE revert.reverts = c.number AND (revert.status = 'APPLIED' OR revert.number = @correction::bigint)
    ) OFFSET 0
) AS ruling
ORDER BY ruling.number;

-- Every correction of some races that has been applied, and some others.
-- name: RaceHistories :many
SELECT r.race, c.number, c.kind, c.status, coalesce(c.reverts, 0)::bigint AS reverts, r.entry, c.results
FROM correction_races AS r JOIN corrections AS c ON c.number = r.correction
WHERE r.race = ANY(@races::text[]) AND (c.status = 'APPLIED' OR c.number = ANY(@corrections::bigint[]))
ORDER BY c.number;

-- A strike covers the races that had been run when it was asked for, whenever they arrive.
-- name: StrikesOfLate :many
SELECT strike.number, strike.status, late.race::text AS race, late.entry::integer AS entry
FROM (
    SELECT unnest(@races::text[]) AS race, unnest(@ats::timestamptz[]) AS at, unnest(@entries::integer[]) AS entry, unnest(@players::bigint[]) AS player
) AS late
JOIN corrections AS strike ON strike.player = late.player
WHERE late.at >= coalesce(strike.since, '-infinity') AND late.at < strike.requested_at AND NOT strike.in_quiz AND NOT strike.preview AND strike.status <> 'FAILED'
  AND NOT EXISTS (SELECT FROM corrections AS revert WHERE revert.reverts = strike.number AND revert.status = 'APPLIED');

-- name: ExtendStrikes :exec
INSERT INTO correction_races (correction, race, entry) SELECT unnest(@strikes::bigint[]), unnest(@races::text[]), unnest(@entries::integer[])
ON CONFLICT DO NOTHING;

-- name: MarkLatePayouts :exec
UPDATE correction_races SET needs_payout = true WHERE race = ANY(@races::text[]);

-- name: NoteStrike :exec
UPDATE players SET latest_at = greatest(latest_at, @at::timestamptz) WHERE id = @id AND NOT deleted;

-- name: MarkPayouts :exec
UPDATE correction_races SET needs_payout = true WHERE correction = @correction AND race = ANY(@races::text[]);

-- name: AddMoves :exec
INSERT INTO correction_moves (correction, line, player, before, after)
SELECT @correction, new.line, (SELECT p.id FROM players AS p WHERE p.id = new.player AND NOT p.deleted), new.before, new.after
FROM (
    SELECT unnest(@lines::integer[]) AS line, unnest(@players::bigint[]) AS player,
           unnest(@befores::float8[]) AS before, unnest(@afters::float8[]) AS after
) AS new;

-- name: MovePages :many
SELECT page.n::integer AS page, sqlc.embed(correction_moves)
FROM (
    SELECT generate_series(0, cardinality(@corrections::bigint[]) - 1) AS n, unnest(@corrections::bigint[]) AS correction,
           unnest(@afters::integer[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM correction_moves AS m WHERE m.correction = page.correction AND m.line > page.after ORDER BY m.line LIMIT page.size
) AS correction_moves
ORDER BY page.n, correction_moves.line;

-- name: CorrectedRacePages :many
SELECT page.n::integer AS page, sqlc.embed(races)
FROM (
    SELECT generate_series(0, cardinality(@corrections::bigint[]) - 1) AS n, unnest(@corrections::bigint[]) AS correction,
           unnest(@afters::text[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    (
        SELECT r.race FROM correction_races AS r WHERE NOT @payouts_only::boolean AND r.correction = page.correction AND r.race > page.after
        ORDER BY r.race LIMIT page.size
    ) UNION ALL (
        SELECT r.race FROM correction_races AS r WHERE @payouts_only::boolean AND r.needs_payout AND r.correction = page.correction AND r.race > page.after
        ORDER BY r.race LIMIT page.size
    )
) AS corrected
JOIN races ON races.id = corrected.race
ORDER BY page.n, races.id;

-- name: Witnesses :many
SELECT p.id, p.sequence, EXISTS (SELECT FROM rounds AS r WHERE r.player = p.id AND r.active_at IS NOT NULL) AS playing
FROM (SELECT seen.player FROM seen_questions AS seen WHERE seen.question = @question UNION ALL SELECT @player::bigint) AS concerned
JOIN players AS p ON p.id = concerned.player;

-- name: AssumedDifficulties :many
SELECT q.id, coalesce(a.difficulty, q.difficulty)::float8 AS difficulty FROM questions AS q LEFT JOIN assumed_difficulties AS a ON a.question = q.id;

-- name: AssumeDifficulties :exec
INSERT INTO assumed_difficulties (question, difficulty) SELECT unnest(@questions::text[]), unnest(@difficulties::float8[])
ON CONFLICT DO NOTHING;

-- name: KeepQuestionWas :exec
UPDATE corrections SET question_was = @question_was WHERE number = @number;

-- name: QuestionWas :one
SELECT question_was FROM corrections WHERE number = @number;
