-- name: Rounds :many
SELECT * FROM rounds WHERE id = ANY(@ids::text[]);

-- name: RoundsExist :many
SELECT EXISTS (SELECT FROM rounds WHERE rounds.id = asked.id COLLATE "C" OFFSET 0)
FROM unnest(@ids::text[]) WITH ORDINALITY AS asked (id, n) ORDER BY asked.n;

-- A player's lock guards their rounds. The rounds are locked too, so that after
-- a wait they are read as the other writer left them.
-- name: LockPlay :many
SELECT sqlc.embed(players), sqlc.embed(rounds)
FROM (SELECT unnest(@players::bigint[]) AS player, unnest(@ids::text[]) AS id) AS asked
JOIN rounds ON rounds.id = asked.id AND rounds.player = asked.player
JOIN players ON players.id = asked.player
WHERE (SELECT join_writers())
ORDER BY players.id
FOR NO KEY UPDATE OF players, rounds;

-- name: IdlePlay :many
SELECT sqlc.embed(players), sqlc.embed(rounds)
FROM rounds JOIN players ON players.id = rounds.player
WHERE rounds.player = ANY(@players::bigint[]) AND rounds.active_at <= @idle_since::timestamptz;

-- name: CurrentRounds :many
SELECT * FROM rounds AS r WHERE r.player = ANY(@players::bigint[]) AND r.active_at IS NOT NULL
UNION ALL
SELECT * FROM rounds AS r WHERE r.player = ANY(@players::bigint[]) AND r.day = @day::timestamptz AND r.active_at IS NULL;

-- name: RoundByRequest :one
SELECT * FROM rounds WHERE player = @player AND request_id = @request_id::text;

-- name: IdleRounds :many
SELECT player, id FROM rounds WHERE active_at <= @idle_since::timestamptz ORDER BY active_at, number LIMIT @max_rows;

-- name: CreatePlayedRound :exec
INSERT INTO rounds (id, player, rating_delta, active_at, day, request_id, digest, mode, round)
VALUES (@id, @player, 0, @active_at, @day, nullif(@request_id::text, ''), @digest, @mode, @round);

-- A plain insert: if another writer took an id first, the transaction runs again and sees their round.
-- The rounds are numbered in the order given, and inserted in one that keeps two writers from deadlocking.
-- name: CreateRecordedRounds :exec
INSERT INTO rounds (number, id, player, rating_delta, digest, mode, round) OVERRIDING SYSTEM VALUE
SELECT number, id, player, rating_delta, digest, round ->> 'mode', round
FROM (
    SELECT nextval('rounds_number_seq') AS number, unnest(@ids::text[]) AS id, unnest(@players::bigint[]) AS player,
           unnest(@rating_deltas::float8[]) AS rating_delta, unnest(@digests::bytea[]) AS digest, unnest(@rounds::jsonb[]) AS round
) AS new
ORDER BY id;

-- name: UpdateRound :exec
UPDATE rounds SET round = @round, active_at = @active_at, rating_delta = @rating_delta, daily_score = @daily_score WHERE id = @id;

-- name: UpdateProgress :exec
UPDATE players SET quiz = new.quiz, sequence = new.sequence
FROM (SELECT unnest(@ids::bigint[]) AS id, unnest(@quizzes::jsonb[]) AS quiz, unnest(@sequences::integer[]) AS sequence) AS new
WHERE players.id = new.id;

-- name: RoundsOf :many
SELECT * FROM rounds WHERE player = ANY(@players::bigint[]);

-- name: RoundPages :many
SELECT page.n::integer AS page, sqlc.embed(rounds)
FROM (
    SELECT generate_series(0, cardinality(@players::bigint[]) - 1) AS n, unnest(@players::bigint[]) AS player,
           unnest(@modes::text[]) AS mode, unnest(@belows::bigint[]) AS below, unnest(@limits::integer[]) AS size
) AS page
CROSS JOIN LATERAL (
    SELECT * FROM rounds AS r
    WHERE r.player = page.player AND r.number < page.below AND page.mode IN ('', r.mode) ORDER BY r.number DESC LIMIT page.size
) AS rounds
ORDER BY page.n, rounds.number DESC;

-- name: FinishedDays :many
SELECT player, array_agg(day)::timestamptz[] AS days FROM rounds
WHERE player = ANY(@players::bigint[]) AND day IS NOT NULL AND daily_score IS NOT NULL GROUP BY player;

-- name: QuizStrikes :many
SELECT strike.number, strike.player, strike.since, strike.requested_at FROM corrections AS strike
WHERE strike.player = ANY(@players::bigint[]) AND strike.in_quiz AND strike.status = 'APPLIED'
  AND NOT EXISTS (SELECT FROM corrections AS revert WHERE revert.reverts = strike.number AND revert.status = 'APPLIED');

-- name: AddQuizChanges :exec
INSERT INTO quiz_changes (player, sequence, at, before, after, level_before, level_after, private, marque, correction)
SELECT unnest(@players::bigint[]), unnest(@sequences::integer[]), unnest(@ats::timestamptz[]), unnest(@befores::float8[]), unnest(@afters::float8[]),
       unnest(@tiers_before::smallint[]), unnest(@tiers_after::smallint[]), unnest(@privates::boolean[]), unnest(@marques::text[]), unnest(@corrections::boolean[]);
