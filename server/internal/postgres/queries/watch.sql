-- name: Pulse :one
SELECT clock_timestamp()::timestamptz AS now, current_setting('transaction_read_only')::boolean AS read_only;
