-- name: KeepLastSeason :exec
INSERT INTO season_licenses (season, player, rating, deviation, races, grade, promoted_to, last_race_at)
SELECT license_season, id, rating, deviation, races, grade, promoted_to, last_race_at FROM players WHERE id = @id AND license_season IS NOT NULL;

-- An exclusion stays if the player could come back, through the studio or an identity.
-- name: Tombstone :exec
UPDATE players
SET deleted = true, deleted_at = @now::timestamptz, latest_at = DEFAULT, last_race_at = DEFAULT, guest_seen_at = DEFAULT, rating = DEFAULT, deviation = DEFAULT,
    volatility = DEFAULT, high_water = DEFAULT, races = DEFAULT, wins = DEFAULT, podiums = DEFAULT, license_season = DEFAULT,
    sequence = DEFAULT, grade = DEFAULT, top_grade = DEFAULT, promoted_to = DEFAULT, hidden = DEFAULT,
    external_id = DEFAULT, pseudonym = DEFAULT, pseudonym_key = DEFAULT, country = DEFAULT, club = DEFAULT,
    former = DEFAULT, unentered_since = DEFAULT,
    form = DEFAULT, quiz = DEFAULT, excluded = excluded AND returns.can, excluded_until = CASE WHEN returns.can THEN excluded_until END
FROM (
    SELECT p.external_hash IS NOT NULL OR EXISTS (SELECT FROM identities WHERE player = p.id) AS can FROM players AS p WHERE p.id = @id
) AS returns
WHERE players.id = @id;

-- name: DropIdentities :exec
DELETE FROM identities WHERE player = ANY(ARRAY(SELECT id FROM players WHERE id = ANY(@players::bigint[]) AND deleted AND NOT excluded));

-- A player's reports of questions, challenges and attempts go with their rounds, by foreign keys. Their rows
-- in the feed stay as blanks, so that the cursors of those rows do.
-- name: EraseBelongings :exec
WITH
    no_tokens AS (DELETE FROM tokens WHERE tokens.player = ANY(@players::bigint[])),
    not_closed AS (DELETE FROM closed_accounts WHERE closed_accounts.player = ANY(@players::bigint[])),
    no_moderation AS (DELETE FROM moderated_profiles WHERE moderated_profiles.player = ANY(@players::bigint[])),
    no_dismissals AS (DELETE FROM ring_dismissals WHERE ring_dismissals.player = ANY(@players::bigint[])),
    no_skeletons AS (DELETE FROM pseudonym_skeletons WHERE pseudonym_skeletons.player = ANY(@players::bigint[])),
    no_corrected_changes AS (DELETE FROM logbook WHERE logbook.player = ANY(@players::bigint[]) AND logbook.race = 0),
    no_race_changes AS (
        UPDATE logbook SET sequence = NULL, changed_at = at, before = 0, after = 0, grade_before = 0, grade_after = 0, license_before = NULL
        WHERE logbook.player = ANY(@players::bigint[]) AND logbook.race <> 0
    ),
    no_moves AS (UPDATE correction_moves SET player = NULL WHERE correction_moves.player = ANY(@players::bigint[])),
    no_points AS (DELETE FROM scorecards WHERE scorecards.player = ANY(@players::bigint[])),
    no_laps AS (DELETE FROM laps WHERE laps.player = ANY(@players::bigint[])),
    no_gains AS (DELETE FROM month_gains WHERE month_gains.player = ANY(@players::bigint[])),
    no_past_profiles AS (DELETE FROM entrant_changes WHERE entrant_changes.player = ANY(@players::bigint[])),
    no_quiz_changes AS (DELETE FROM quiz_changes WHERE quiz_changes.player = ANY(@players::bigint[])),
    no_rounds AS (DELETE FROM rounds WHERE rounds.player = ANY(@players::bigint[])),
    no_reviews AS (DELETE FROM reviews WHERE reviews.player = ANY(@players::bigint[])),
    nothing_seen AS (DELETE FROM seen_questions WHERE seen_questions.player = ANY(@players::bigint[])),
    no_seen_bits AS (DELETE FROM seen_blocks WHERE seen_blocks.player = ANY(@players::bigint[])),
    no_items AS (
        UPDATE feed SET kind = DEFAULT, player = DEFAULT, subject = DEFAULT, first_change = DEFAULT, last_change = DEFAULT
        WHERE feed.player = ANY(@players::bigint[])
    )
UPDATE creatures SET owner = NULL
WHERE id IN (SELECT id FROM creatures AS owned WHERE owned.owner = ANY(@players::bigint[]) ORDER BY id FOR NO KEY UPDATE);

-- An entry about a correction, a race or a creature loses the player's id as well,
-- which would otherwise lead to the races in which a stand-in has replaced them.
-- The entry of the deletion itself stays, and only loses their names.
-- name: RedactAuditLog :exec
UPDATE audit_log
SET reason = '', before = NULL, after = NULL, redacted = true,
    subject = CASE WHEN subject_kind = 'PLAYER' AND action IN ('strikePlayer', 'revertCorrection') THEN 'deleted player' ELSE subject END,
    players = CASE WHEN subject_kind = 'PLAYER' AND action NOT IN ('strikePlayer', 'revertCorrection') THEN players
                   ELSE array_remove(players, @player::bigint) END
WHERE players @> ARRAY[@player::bigint] AND action NOT IN ('erasePlayer', 'deleteAccount');

-- Those that are not among the player's pseudonyms, such as clubs. They count from when the first of these was taken.
-- name: OtherBarredNames :many
SELECT barred.name::text AS name, coalesce((SELECT min(p.since) FROM pseudonyms AS p WHERE p.player = @player), 'epoch')::timestamptz AS since
FROM (SELECT unnest(m.barred) AS name FROM moderated_profiles AS m WHERE m.player = @player) AS barred
WHERE NOT EXISTS (SELECT FROM pseudonyms AS p WHERE p.player = @player AND p.pseudonym = barred.name);

-- name: TakePseudonyms :many
DELETE FROM pseudonyms WHERE player = ANY(@players::bigint[]) RETURNING pseudonym, since;

-- Every column of free text that could speak of a player is here. Most of the log has none, and is spared the pattern.
-- name: EraseNames :exec
WITH
    logged AS (
        UPDATE audit_log
        SET reason = without_names(audit_log.reason, audit_log.at, @patterns::text[], @since::timestamptz[]),
            after = jsonb_set_lax(audit_log.after, '{note}', to_jsonb(without_names(audit_log.after ->> 'note', audit_log.at, @patterns::text[], @since::timestamptz[])),
                                  false, 'return_target')
        WHERE (audit_log.reason <> '' OR audit_log.after ? 'note')
          AND (audit_log.reason ~ @any_pattern::text OR audit_log.after ->> 'note' ~ @any_pattern::text)
    ),
    corrected AS (
        UPDATE corrections SET reason = without_names(corrections.reason, corrections.requested_at, @patterns::text[], @since::timestamptz[])
        WHERE corrections.reason ~ @any_pattern::text
    ),
    reviewed AS (
        UPDATE reviews SET note = without_names(reviews.note, coalesce(reviews.resolved_at, reviews.flagged_at), @patterns::text[], @since::timestamptz[])
        WHERE reviews.note ~ @any_pattern::text
    )
UPDATE question_reports SET note = without_names(question_reports.note, question_reports.reported_at, @patterns::text[], @since::timestamptz[])
WHERE question_reports.note ~ @any_pattern::text;

-- ANY(ARRAY(...)) keeps this to the index. With IN, the generic plan reads every player.
-- name: DeleteAbsentGuests :many
DELETE FROM players
WHERE id = ANY(ARRAY(
    SELECT id FROM players AS guests WHERE guests.guest_seen_at < @seen_before::timestamptz AND NOT guests.excluded
    LIMIT @max_rows FOR UPDATE SKIP LOCKED
))
RETURNING id;

-- A guest never has a place, so no sheet names them.
-- name: DeleteGuestEntrants :exec
DELETE FROM entrants WHERE player = ANY(@guests::bigint[]) AND contest = ANY(ARRAY(SELECT id FROM contests WHERE kind IN ('SEASON', 'MONTH')));

-- name: TakeUnentered :many
UPDATE players SET unentered_since = NULL
WHERE id = ANY(ARRAY(
    SELECT id FROM players AS due WHERE (SELECT join_writers()) AND due.unentered_since <= @before::timestamptz
    LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED
))
RETURNING id, (
    EXISTS (SELECT FROM logbook WHERE player = players.id) OR EXISTS (SELECT FROM rounds WHERE player = players.id)
    OR EXISTS (SELECT FROM creatures WHERE owner = players.id)
)::boolean AS in_use;

-- name: QueueToForget :exec
INSERT INTO players_to_forget (player) VALUES (@player);

-- name: PlayersToForget :many
SELECT player FROM players_to_forget LIMIT @max_rows;

-- The lock waits for a race that is being stored with the player in it.
-- name: TakePlayerToForget :one
DELETE FROM players_to_forget WHERE player = (SELECT p.id FROM players AS p WHERE p.id = @id FOR NO KEY UPDATE) RETURNING player;

-- The reason of a strike, or of its revert, may well name the player, so it goes too.
-- name: PassToStandIn :exec
WITH
    stand_in AS (INSERT INTO players (id, deleted) VALUES (@stand_in::bigint, true)),
    tied AS (UPDATE players SET stand_in = @stand_in::bigint WHERE players.id = @id::bigint AND players.deleted_at IS NOT NULL),
    reviewed AS (DELETE FROM entrant_changes WHERE entrant_changes.player = @id::bigint),
    ended AS (UPDATE season_licenses SET player = @stand_in::bigint WHERE season_licenses.player = @id::bigint),
    checkpointed AS (UPDATE checkpoint_licenses SET player = @stand_in::bigint WHERE checkpoint_licenses.player = @id::bigint),
    moved AS (UPDATE correction_moves SET player = NULL WHERE correction_moves.player = @id::bigint),
    unscored AS (DELETE FROM scorecards WHERE scorecards.player = @id::bigint),
    untimed AS (DELETE FROM laps WHERE laps.player = @id::bigint),
    strikes AS (SELECT c.number FROM corrections AS c WHERE c.player = @id::bigint)
UPDATE corrections SET player = CASE WHEN corrections.player = @id::bigint THEN @stand_in::bigint END, reason = '', digest = ''
WHERE corrections.number IN (SELECT s.number FROM strikes AS s) OR corrections.reverts IN (SELECT s.number FROM strikes AS s);

-- name: Untie :many
UPDATE players SET deleted_at = NULL, stand_in = NULL, excluded_since = DEFAULT, past_exclusions = NULL
WHERE id = ANY(ARRAY(
    SELECT id FROM players AS tied WHERE tied.deleted_at <= @deleted_before::timestamptz LIMIT @max_rows FOR NO KEY UPDATE SKIP LOCKED
))
RETURNING id;
