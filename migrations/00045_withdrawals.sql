-- Keeps what a restore must not undo. See server/league/withdrawals.go.

-- +goose Up
CREATE TABLE withdrawals (
    kind    text NOT NULL,
    subject text COLLATE "C" NOT NULL,
    -- False if it has been taken back.
    stands  boolean NOT NULL,
    -- Null until the league has numbered it.
    turn    bigint,
    PRIMARY KEY (kind, subject)
);
CREATE INDEX withdrawals_by_turn ON withdrawals (turn);

ALTER TABLE league
    -- The number of the latest turn of withdrawals.
    ADD withdrawal_turn bigint NOT NULL DEFAULT 0,
    -- The former id whose lists it has yet to read, or empty.
    ADD unread_id text NOT NULL DEFAULT '',
    -- The ids that it has taken over from, whose backups must look for its lists.
    ADD heir_to text[] NOT NULL DEFAULT '{}';

-- +goose StatementBegin
CREATE FUNCTION withdraw(text, text, boolean) RETURNS void LANGUAGE sql AS $$
    UPDATE withdrawals SET stands = false, turn = NULL WHERE kind = $1 AND subject = $2 AND NOT $3;
    INSERT INTO withdrawals SELECT $1, $2, true WHERE $3 ON CONFLICT (kind, subject) DO UPDATE SET stands = true, turn = NULL;
$$;
-- +goose StatementEnd

-- A player's subject is their id as the API shows it.
CREATE FUNCTION player_subject(player bigint) RETURNS text LANGUAGE sql
AS 'SELECT lpad(to_hex(player), 16, ''0'')';

-- An exclusion's subject is its player, start and end, so a change takes one back and adds another.
CREATE FUNCTION exclusion_subject(player bigint, since timestamptz, until timestamptz) RETURNS text LANGUAGE sql
AS 'SELECT concat_ws('' '', player_subject(player), extract(epoch FROM since), extract(epoch FROM until))';

-- A link's subject tells neither whose it was nor at which provider.
CREATE FUNCTION link_subject(hash bytea, player bigint) RETURNS text LANGUAGE sql
AS 'SELECT encode(sha256(hash || int8send(player)), ''hex'')';

-- +goose StatementBegin
CREATE FUNCTION keep_withdrawal() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    CASE TG_TABLE_NAME
    WHEN 'players' THEN
        PERFORM withdraw('closed', player_subject(NEW.id), true) WHERE NEW.deleted AND NOT OLD.deleted;
        PERFORM withdraw('hidden', player_subject(NEW.id), NEW.hidden)
        WHERE NEW.hidden <> OLD.hidden AND NOT NEW.deleted AND NOT EXISTS (SELECT FROM closed_accounts WHERE player = NEW.id);
        PERFORM withdraw('excluded', exclusion_subject(OLD.id, OLD.excluded_since, OLD.excluded_until), false) WHERE OLD.excluded;
        PERFORM withdraw('excluded', exclusion_subject(NEW.id, NEW.excluded_since, NEW.excluded_until), true) WHERE NEW.excluded;
        -- Of an erased player, only the erasure is kept.
        DELETE FROM withdrawals WHERE NEW.deleted AND NOT OLD.deleted
            AND kind IN ('hidden', 'excluded') AND subject BETWEEN player_subject(NEW.id) AND player_subject(NEW.id) || '~';
    WHEN 'closed_accounts' THEN
        PERFORM withdraw('closed', player_subject(id), TG_OP = 'INSERT') FROM players WHERE id = coalesce(NEW.player, OLD.player) AND NOT deleted;
    WHEN 'identities' THEN
        PERFORM withdraw('link', link_subject(coalesce(NEW.hash, OLD.hash), id), TG_OP <> 'INSERT')
        FROM players WHERE id = coalesce(NEW.player, OLD.player) AND NOT deleted;
    WHEN 'tokens' THEN
        PERFORM withdraw('token', encode(OLD.hash, 'hex'), true) FROM players
        WHERE id = OLD.player AND NOT deleted AND NOT EXISTS (SELECT FROM service_keys AS k WHERE k.id = OLD.key_id AND k.tokens_revoked);
    WHEN 'service_keys' THEN
        PERFORM withdraw('key', NEW.id, true), withdraw('key''s tokens', NEW.id, NEW.tokens_revoked);
    WHEN 'webhooks' THEN
        PERFORM withdraw('webhook', OLD.id, true);
    END CASE;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER keep_withdrawal AFTER UPDATE OF hidden, excluded, excluded_until, deleted ON players FOR EACH ROW WHEN (
    OLD.hidden <> NEW.hidden OR OLD.deleted <> NEW.deleted OR OLD.excluded <> NEW.excluded OR OLD.excluded_until IS DISTINCT FROM NEW.excluded_until
) EXECUTE FUNCTION keep_withdrawal();
CREATE TRIGGER keep_withdrawal AFTER INSERT OR DELETE ON closed_accounts FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();
CREATE TRIGGER keep_withdrawal AFTER INSERT OR DELETE OR UPDATE OF suspended ON identities FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();
CREATE TRIGGER keep_withdrawal AFTER DELETE ON tokens FOR EACH ROW WHEN (OLD.expires_at IS NULL OR OLD.expires_at > now()) EXECUTE FUNCTION keep_withdrawal();
CREATE TRIGGER keep_withdrawal AFTER UPDATE OF revoked_at ON service_keys FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();
CREATE TRIGGER keep_withdrawal AFTER DELETE ON webhooks FOR EACH ROW EXECUTE FUNCTION keep_withdrawal();
