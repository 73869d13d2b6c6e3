-- name: TakeCountedWithdrawals :many
WITH taken AS (DELETE FROM withdrawals WHERE counted RETURNING *) SELECT kind, subject, stands FROM taken ORDER BY number;

-- name: CountWithdrawals :many
UPDATE withdrawals SET counted = true WHERE number IN (SELECT number FROM withdrawals ORDER BY number LIMIT @max_rows) RETURNING number;

-- name: SetWithdrawalTurn :exec
UPDATE league SET withdrawal_turn = @turn, unread_id = '';

-- name: RepeatHides :many
UPDATE players SET hidden = true WHERE id = ANY(@players::bigint[]) AND NOT deleted RETURNING id;

-- name: RepeatExclusions :many
UPDATE players SET excluded = true, excluded_since = to_timestamp(part[2]::float8), excluded_until = to_timestamp(part[3]::float8)
FROM (SELECT string_to_array(unnest(@exclusions::text[]), ' ') AS part) AS listed
WHERE id = ('x' || part[1])::bit(64)::bigint AND NOT deleted RETURNING id;

-- name: RepeatRevocations :exec
WITH
    no_tokens AS (DELETE FROM tokens WHERE encode(tokens.hash, 'hex') IN (SELECT unnest(@tokens::text[])) RETURNING tokens.player),
    no_links AS (
        UPDATE identities SET revoked_at = greatest(@now::timestamptz, proved_at),
            suspended = suspended OR link_subject(identities.hash, identities.player) IN (SELECT unnest(@links::text[]))
        WHERE identities.player IN (SELECT player FROM no_tokens) OR link_subject(identities.hash, identities.player) IN (SELECT unnest(@links::text[]))),
    no_keys AS (
        UPDATE service_keys SET revoked_at = coalesce(service_keys.revoked_at, @now::timestamptz),
            tokens_revoked = tokens_revoked OR service_keys.id = ANY(@keys_with_tokens::text[])
        WHERE service_keys.id = ANY(@keys::text[]))
UPDATE webhooks SET paused = true, last_error = 'paused, since it had been deleted when a restore brought it back' WHERE webhooks.id = ANY(@webhooks::text[]);
