-- Lets players sign in through OpenID Connect providers.
-- +goose Up

CREATE TABLE identities (
    -- A hash of the issuer and the subject, under the league's key.
    hash   bytea PRIMARY KEY,
    player bigint NOT NULL,
    issuer text NOT NULL,
    UNIQUE (player, issuer)
);

-- An exclusion now also outlasts the deletion of an account that has an identity.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION keep_or_drop_exclusion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.deleted AND NOT OLD.deleted AND (NEW.external_hash IS NOT NULL OR EXISTS (SELECT FROM identities WHERE player = NEW.id)) THEN
        UPDATE players SET excluded = true WHERE id = NEW.id;
    ELSIF NEW.excluded_until IS NOT NULL THEN
        UPDATE players SET excluded_until = NULL WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- A trigger, so that deletions by a node of the first release are covered too.
-- +goose StatementBegin
CREATE FUNCTION erase_identities() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM identities WHERE player = NEW.id;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- Identities go with the deletion or, if the player was excluded then, with the end of the exclusion.
CREATE TRIGGER erase_identities AFTER UPDATE OF deleted, excluded ON players
FOR EACH ROW WHEN (NEW.deleted AND NOT NEW.excluded AND (OLD.deleted OR NOT OLD.excluded)) EXECUTE FUNCTION erase_identities();
