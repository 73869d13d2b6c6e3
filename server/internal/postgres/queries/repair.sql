-- name: Licenses :many
SELECT id, last_race_at, rating, deviation, volatility, high_water, races, sequence, grade, top_grade, promoted_to, deleted, form
FROM players WHERE id = ANY(@ids::bigint[]);

-- name: PilotIDs :many
SELECT id FROM players WHERE license_season IS NOT NULL;

-- name: Careers :many
SELECT id, career, record FROM creatures WHERE id = ANY(@ids::text[]);

-- name: RiddenCreatureIDs :many
SELECT id FROM creatures WHERE record <> '{}';

-- name: SeasonLicensesOf :many
SELECT * FROM season_licenses WHERE player = ANY(@players::bigint[]);

-- name: DeleteSeasonLicenses :exec
DELETE FROM season_licenses AS l USING (SELECT unnest(@seasons::integer[]) AS season, unnest(@players::bigint[]) AS player) AS gone
WHERE l.season = gone.season AND l.player = gone.player;

-- name: ClearMountAdvantage :exec
DELETE FROM mount_advantage;

-- name: SaveRevisions :exec
UPDATE races SET revision = nullif(new.revision, '{}')
FROM (SELECT unnest(@ids::text[]) AS id, unnest(@revisions::jsonb[]) AS revision) AS new
WHERE races.id = new.id;

-- name: DeleteBestTimes :exec
DELETE FROM best_times AS b USING (SELECT unnest(@creatures::text[]) AS creature, unnest(@tracks::text[]) AS track) AS gone
WHERE b.creature = gone.creature AND b.track = gone.track;

-- name: AddRecordCorrections :exec
INSERT INTO record_corrections (creature, sequence, entry, payload, signature, key_id)
SELECT unnest(@creatures::text[]), unnest(@sequences::integer[]), unnest(@entries::integer[]), unnest(@payloads::text[]),
       unnest(@signatures::bytea[]), unnest(@key_ids::text[]);

-- name: RecordCorrectionPages :many
SELECT page.n::integer AS page, sqlc.embed(record_corrections)
FROM (
    SELECT generate_series(0, cardinality(@creatures::text[]) - 1) AS n, unnest(@creatures::text[]) AS creature,
           unnest(@afters::integer[]) AS after, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM record_corrections AS c WHERE c.creature = page.creature AND c.sequence > page.after ORDER BY c.sequence LIMIT page.size
) AS record_corrections
ORDER BY page.n, record_corrections.sequence;

-- name: LastRecordCorrections :many
SELECT sqlc.embed(record_corrections) FROM (SELECT unnest(@creatures::text[]) AS creature) AS asked
CROSS JOIN LATERAL (
    SELECT * FROM record_corrections AS c WHERE c.creature = asked.creature ORDER BY c.sequence DESC LIMIT 1
) AS record_corrections;

-- name: Witnesses :many
SELECT p.id, p.sequence, r.active_at
FROM seen_questions AS seen
JOIN players AS p ON p.id = seen.player
LEFT JOIN rounds AS r ON r.player = seen.player AND r.active_at IS NOT NULL
WHERE seen.question = @question;

-- name: RoundsOf :many
SELECT * FROM rounds WHERE player = ANY(@players::bigint[]);

-- name: AssumedDifficulties :many
SELECT q.id, coalesce(a.difficulty, q.difficulty)::float8 AS difficulty FROM questions AS q LEFT JOIN assumed_difficulties AS a ON a.question = q.id;

-- name: AssumeDifficulties :exec
INSERT INTO assumed_difficulties (question, difficulty) SELECT unnest(@questions::text[]), unnest(@difficulties::float8[])
ON CONFLICT DO NOTHING;

-- name: ResetQuestion :exec
UPDATE questions SET difficulty = @difficulty, weight = @weight, voided_by = @voided_by WHERE id = @id;

-- name: KeepQuestionWas :exec
UPDATE corrections SET question_was = @question_was WHERE number = @number;

-- name: QuestionWas :one
SELECT question_was FROM corrections WHERE number = @number;
