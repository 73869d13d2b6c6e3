-- name: Touch :exec
INSERT INTO outbox (players, urgent) VALUES (@players::bigint[], @urgent);
