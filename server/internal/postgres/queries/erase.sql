-- name: KeepLastSeason :exec
INSERT INTO season_licenses (season, player, rating, deviation, races, grade, last_race_at)
SELECT license_season, id, rating, deviation, races, grade, last_race_at FROM players WHERE id = @id AND license_season IS NOT NULL;

-- Triggers also clear the player's wins and podiums, and set again an exclusion that must outlast the account.
-- name: Tombstone :exec
UPDATE players
SET deleted = true, last_race_at = DEFAULT, guest_seen_at = DEFAULT, rating = DEFAULT, deviation = DEFAULT,
    volatility = DEFAULT, high_water = DEFAULT, races = DEFAULT, license_season = DEFAULT, sequence = DEFAULT,
    grade = DEFAULT, top_grade = DEFAULT, promoted_to = DEFAULT, hidden = DEFAULT, excluded = DEFAULT,
    external_id = DEFAULT, pseudonym = DEFAULT, pseudonym_key = DEFAULT, country = DEFAULT, club = DEFAULT,
    form = DEFAULT, quiz = DEFAULT
WHERE id = @id;

-- name: EraseBelongings :exec
WITH
    no_tokens AS (DELETE FROM tokens WHERE tokens.player = ANY(@players::bigint[])),
    no_changes AS (DELETE FROM rating_changes WHERE rating_changes.player = ANY(@players::bigint[])),
    no_moves AS (UPDATE correction_moves SET player = NULL WHERE correction_moves.player = ANY(@players::bigint[])),
    no_rounds AS (DELETE FROM rounds WHERE rounds.player = ANY(@players::bigint[])),
    no_reviews AS (DELETE FROM reviews WHERE reviews.player = ANY(@players::bigint[])),
    nothing_seen AS (DELETE FROM seen_questions WHERE seen_questions.player = ANY(@players::bigint[])),
    no_points AS (DELETE FROM scorecards WHERE scorecards.player = ANY(@players::bigint[])),
    no_trophies AS (DELETE FROM trophies WHERE trophies.player = ANY(@players::bigint[]))
UPDATE creatures SET owner = NULL
WHERE id IN (SELECT id FROM creatures AS owned WHERE owned.owner = ANY(@players::bigint[]) ORDER BY id FOR NO KEY UPDATE);

-- ANY(ARRAY(...)) keeps this to the index. With IN, the generic plan reads every player.
-- name: DeleteAbsentGuests :many
DELETE FROM players
WHERE id = ANY(ARRAY(
    SELECT id FROM players AS guests WHERE guests.guest_seen_at < @seen_before::timestamptz AND NOT guests.excluded
    LIMIT @max_rows FOR UPDATE SKIP LOCKED
))
RETURNING id;

-- A guest whose row is locked is skipped, and noted again at their next request.
-- name: NoteGuestVisits :exec
UPDATE players SET guest_seen_at = (@ats::timestamptz[])[array_position(@ids::bigint[], players.id)]
WHERE players.id = ANY(ARRAY(
    SELECT guests.id FROM players AS guests WHERE guests.id = ANY(@ids::bigint[]) AND guests.guest_seen_at IS NOT NULL
    FOR NO KEY UPDATE SKIP LOCKED
));
