-- name: PlayerResults :many
SELECT id, guest_seen_at, hidden, excluded, deleted, pseudonym, country, club, last_race_at, rating, deviation, volatility, races, grade, promoted_to, quiz
FROM players WHERE id = ANY(@ids::bigint[]);

-- name: PlayerResultsAfter :many
SELECT id, guest_seen_at, hidden, excluded, deleted, pseudonym, country, club, last_race_at, rating, deviation, volatility, races, grade, promoted_to, quiz
FROM players WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: TournamentTotals :many
SELECT player, tournament, total, coalesce((SELECT c.terms ->> 'scoring' FROM contests AS c WHERE c.id = 'tournament:' || tournament), '')::text AS scoring
FROM scorecards WHERE player = ANY(@players::bigint[]) ORDER BY player, tournament;

-- name: MarquesWithQuestions :many
SELECT id FROM marques WHERE verified_questions >= @verified_questions;

-- name: CreatureIDsAfter :many
SELECT id FROM creatures WHERE id > @after ORDER BY id LIMIT @max_rows;

-- name: CreatureResults :many
SELECT c.id, c.name, coalesce((c.career ->> 'class')::integer, 0)::integer AS class, c.win_season, c.season_wins,
       times.tracks::text[] AS tracks, times.times_ms::integer[] AS times_ms
FROM creatures AS c
CROSS JOIN LATERAL (
    SELECT array_agg(b.track) AS tracks, array_agg(b.time_ms) AS times_ms FROM best_times AS b
    WHERE @with_times::boolean AND b.creature = c.id
) AS times
WHERE c.id = ANY(@ids::text[])
ORDER BY c.id;
