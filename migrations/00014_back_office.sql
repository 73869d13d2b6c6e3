-- The studio's keys, and the log of what was done with them.
-- +goose Up

-- A revoked key keeps its row, so that revoking it again changes nothing.
CREATE TABLE service_keys (
    number       bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    id           text COLLATE "C" PRIMARY KEY,
    name         text NOT NULL,
    -- SHA-256 of the secret.
    hash         bytea NOT NULL UNIQUE,
    scopes       text[] NOT NULL,
    created_at   timestamptz NOT NULL,
    expires_at   timestamptz,
    last_used_at timestamptz,
    revoked_at   timestamptz
);

CREATE INDEX unrevoked_service_keys ON service_keys (number) WHERE revoked_at IS NULL;

CREATE TABLE audit_log (
    number   bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    at       timestamptz NOT NULL,
    -- The id and the name of the key that acted.
    key_id   text NOT NULL,
    actor    text NOT NULL,
    -- The name of the mutation.
    action   text NOT NULL,
    -- The id of what was acted on, as the API shows it.
    subject  text NOT NULL,
    -- Whom the entry concerns.
    players  bigint[] NOT NULL,
    reason   text NOT NULL,
    before   jsonb,
    after    jsonb,
    -- The deletion of a player has emptied the three columns above.
    redacted boolean NOT NULL DEFAULT false
);

CREATE INDEX audit_log_by_player ON audit_log USING gin (players) WITH (fastupdate = off);

-- A trigger, so that deletions by a node of the first release are covered too.
--
-- An entry about a correction, a race or a creature loses the player's id as well,
-- which would otherwise lead to the races in which a stand-in has replaced them.
-- The entry of the deletion itself is written without personal data, and stays.
-- +goose StatementBegin
CREATE FUNCTION redact_audit_log() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    id text := lpad(to_hex(OLD.id), 16, '0');
BEGIN
    UPDATE audit_log SET subject = 'deleted player'
    WHERE players @> ARRAY[OLD.id] AND subject = id AND action IN ('strikePlayer', 'revertCorrection');

    UPDATE audit_log
    SET reason = '', before = NULL, after = NULL, redacted = true,
        players = CASE WHEN subject = id THEN players ELSE array_remove(players, OLD.id) END
    WHERE players @> ARRAY[OLD.id] AND action <> 'erasePlayer';
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- It runs at the commit. By then the deletion has waited for any transfer of the
-- player's creatures, which does not lock the seller, and so sees that entry too.
CREATE CONSTRAINT TRIGGER redact_audit_log_of_player AFTER UPDATE OF deleted ON players INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.deleted AND NOT OLD.deleted) EXECUTE FUNCTION redact_audit_log();

-- A guest who stays away loses their whole row.
CREATE CONSTRAINT TRIGGER redact_audit_log_of_guest AFTER DELETE ON players INITIALLY DEFERRED
FOR EACH ROW EXECUTE FUNCTION redact_audit_log();
