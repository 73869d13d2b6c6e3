-- name: ServiceKeys :many
SELECT * FROM service_keys WHERE revoked_at IS NULL ORDER BY number;

-- name: ServiceKey :one
SELECT * FROM service_keys WHERE id = @id;

-- name: CreateServiceKey :exec
INSERT INTO service_keys (id, name, hash, scopes, created_at, expires_at) VALUES (@id, @name, @hash, @scopes, @created_at, @expires_at);

-- name: RevokeServiceKeys :exec
UPDATE service_keys SET revoked_at = @now::timestamptz WHERE id = ANY(@ids::text[]);

-- name: NoteServiceKeyUse :exec
UPDATE service_keys SET last_used_at = greatest(last_used_at, @at::timestamptz) WHERE id = @id;
