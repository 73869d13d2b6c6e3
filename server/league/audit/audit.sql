-- name: LogAct :exec
INSERT INTO audit_log (at, key_id, actor, action, subject_kind, subject, players, reason, before, after)
VALUES (@at, @key_id, @actor, @action, @subject_kind, @subject, @players, @reason, @before, @after);

-- One branch runs, on the index of the player, or else of the action, or else of the key. The CASE and the ranges
-- keep its plan to that index, however many entries the planner expects.
-- name: AuditLog :many
WITH passing AS NOT MATERIALIZED (
    SELECT * FROM audit_log WHERE audit_log.number < @below::bigint AND CASE WHEN @key_id::text IN ('', audit_log.key_id) AND @action::text IN ('', audit_log.action)
        THEN audit_log.at >= @since::timestamptz AND audit_log.at < @until::timestamptz END
)
SELECT * FROM ((
    SELECT * FROM passing WHERE @player::bigint <> 0
      AND number = ANY(ARRAY(SELECT theirs.number FROM audit_log AS theirs WHERE theirs.players @> ARRAY[@player::bigint]))
    ORDER BY number DESC LIMIT @max_rows::integer
) UNION ALL (
    SELECT * FROM passing WHERE @player::bigint = 0 AND @action::text <> ''
      AND action >= @action::text AND (action, number) < (@action::text, @below::bigint)
    ORDER BY action DESC, number DESC LIMIT @max_rows::integer
) UNION ALL (
    SELECT * FROM passing WHERE @player::bigint = 0 AND @action::text = '' AND @key_id::text <> ''
      AND key_id >= @key_id::text AND (key_id, number) < (@key_id::text, @below::bigint)
    ORDER BY key_id DESC, number DESC LIMIT @max_rows::integer
) UNION ALL (
    SELECT * FROM passing WHERE @player::bigint = 0 AND @action::text = '' AND @key_id::text = ''
    ORDER BY number DESC LIMIT @max_rows::integer
)) AS audit_log
ORDER BY number DESC;

-- The entries in a row that end with one, and share its key, action and reason.
-- name: AuditRun :one
SELECT count(*) AS entries, min(run.number)::bigint AS first FROM audit_log AS run
WHERE run.number <= @last::bigint AND run.number > coalesce((
    SELECT other.number FROM audit_log AS other
    WHERE other.number < @last::bigint AND (
        (other.key_id, other.action, other.reason) <> (@key_id::text, @action::text, @reason::text)
        OR other.at < greatest(@earliest::timestamptz, sqlc.narg(since)::timestamptz)
    )
    ORDER BY other.number DESC LIMIT 1
), 0);
