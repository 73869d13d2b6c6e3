-- name: RingDismissals :many
SELECT * FROM ring_dismissals WHERE player = ANY(@players::bigint[]);

-- name: DismissRingMember :exec
INSERT INTO ring_dismissals (player, races, rating) VALUES (@player, @races, @rating)
ON CONFLICT (player) DO UPDATE SET races = excluded.races, rating = excluded.rating;

-- name: AppliedCorrections :one
SELECT count(*) FROM corrections WHERE status = 'APPLIED';
