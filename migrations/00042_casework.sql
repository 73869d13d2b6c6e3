-- Who asked for a correction, and what staff search for: former pseudonyms, exclusions that outlast a deletion,
-- the log's entries of one action or key, and the races that need a new payout.

-- +goose Up
-- The id and the name of the key. They are empty where the log does not tell.
ALTER TABLE corrections ADD key_id text NOT NULL DEFAULT '', ADD actor text NOT NULL DEFAULT '';
UPDATE corrections SET key_id = entry.key_id, actor = entry.actor FROM audit_log AS entry WHERE entry.after ->> 'correction' = corrections.id;

-- The pseudonym as domain.FoldSearch gives it. It is set when the player takes another.
ALTER TABLE pseudonyms ADD folded text COLLATE "C";
CREATE INDEX former_pseudonyms ON pseudonyms (player) WHERE folded IS NOT NULL;

CREATE INDEX deleted_and_excluded ON players (id) WHERE deleted AND excluded;

CREATE INDEX audit_log_by_action ON audit_log (action, number);
CREATE INDEX audit_log_by_key ON audit_log (key_id, number);
-- An erasure looks for a player's names in these entries alone.
CREATE INDEX audit_log_with_text ON audit_log (number) WHERE reason <> '' OR after ? 'note';
CREATE INDEX payouts ON correction_races (correction, race) WHERE needs_payout;
