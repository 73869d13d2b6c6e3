-- name: LogAct :exec
INSERT INTO audit_log (at, key_id, actor, action, subject, players, reason, before, after)
VALUES (@at, @key_id, @actor, @action, @subject, @players, @reason, @before, @after);
