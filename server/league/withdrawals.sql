-- It waits for no writer, who may be waiting for another of these rows.
-- name: NumberWithdrawals :many
UPDATE withdrawals SET turn = @turn::bigint
WHERE (kind, subject) IN (SELECT kind, subject FROM withdrawals AS new WHERE new.turn IS NULL LIMIT @max_rows FOR UPDATE SKIP LOCKED)
RETURNING kind, subject, stands;

-- name: WithdrawalsAfter :many
SELECT kind, subject, stands, turn::bigint FROM withdrawals WHERE turn > @turn::bigint ORDER BY turn FETCH FIRST (@max_rows::integer) ROWS WITH TIES;

-- It keeps as many of each kind as Redis does.
-- name: TrimWithdrawals :exec
DELETE FROM withdrawals WHERE (kind, subject) IN (
    SELECT w.kind, w.subject FROM withdrawals AS w
    JOIN (SELECT kind, subject, row_number() OVER (PARTITION BY kind, stands ORDER BY turn DESC) AS place FROM withdrawals) AS latest USING (kind, subject)
    WHERE latest.place > 100000 AND w.turn IS NOT NULL FOR UPDATE OF w SKIP LOCKED
);

-- name: AddWithdrawals :exec
SELECT withdraw(@kind::text, unnest(@subjects::text[]), true);

-- name: SetWithdrawalTurn :exec
UPDATE league SET withdrawal_turn = @turn;

-- name: RepeatHides :many
UPDATE players SET hidden = true WHERE id = ANY(@players::bigint[]) AND NOT deleted RETURNING id;

-- name: RepeatExclusions :many
UPDATE players SET excluded = true, excluded_since = to_timestamp(part[2]::float8), excluded_until = to_timestamp(part[3]::float8)
FROM (SELECT string_to_array(unnest(@exclusions::text[]), ' ') AS part) AS listed
WHERE id = ('x' || part[1])::bit(64)::bigint AND NOT deleted RETURNING id;

-- name: RepeatRevocations :exec
WITH RECURSIVE
    ended AS (
        SELECT unnest(@keys_with_tokens::text[]) COLLATE "C" AS id
        UNION SELECT heir.id FROM service_keys AS heir JOIN ended ON heir.created_by = ended.id),
    no_tokens AS (DELETE FROM tokens WHERE encode(tokens.hash, 'hex') IN (SELECT unnest(@tokens::text[])) RETURNING tokens.player),
    no_links AS (
        UPDATE identities SET revoked_at = greatest(@now::timestamptz, proved_at),
            suspended = suspended OR link_subject(identities.hash, identities.player) IN (SELECT unnest(@links::text[]))
        WHERE identities.player IN (SELECT player FROM no_tokens) OR link_subject(identities.hash, identities.player) IN (SELECT unnest(@links::text[]))),
    no_keys AS (
        UPDATE service_keys SET revoked_at = coalesce(service_keys.revoked_at, @now::timestamptz),
            tokens_revoked = tokens_revoked OR service_keys.id IN (SELECT ended.id FROM ended)
        WHERE service_keys.id = ANY(@keys::text[]) OR service_keys.id IN (SELECT ended.id FROM ended))
UPDATE webhooks SET paused = true, last_error = 'paused, since it had been deleted when a restore brought it back' WHERE webhooks.id = ANY(@webhooks::text[]);
