-- name: Touch :exec
INSERT INTO outbox (players, urgent) VALUES (@players::bigint[], @urgent);

-- name: TouchCreatures :exec
SELECT touch_creatures(@creatures::text[]);
