-- name: AllowIdling :exec
SELECT set_config('idle_in_transaction_session_timeout', (@milliseconds::bigint)::text, true);

-- name: LimitLockWaits :exec
SELECT set_config('lock_timeout', (@milliseconds::bigint)::text, true);
