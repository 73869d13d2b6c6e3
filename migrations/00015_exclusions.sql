-- Gives an exclusion an end, and keeps it through a deletion and a rejoin.
-- Triggers do the keeping, so that it holds on a node of the first release too.
-- +goose Up

-- Null unless the player is excluded for a time. A job then clears players.excluded, which alone says who is.
ALTER TABLE players ADD excluded_until timestamptz;

CREATE INDEX players_by_end_of_exclusion ON players (excluded_until) WHERE excluded_until IS NOT NULL;

-- A deletion clears players.excluded with all the rest. This sets it again for a
-- player who can rejoin. In every other case the exclusion is over, and its end goes too.
-- +goose StatementBegin
CREATE FUNCTION keep_or_drop_exclusion() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.deleted AND NOT OLD.deleted AND NEW.external_hash IS NOT NULL THEN
        UPDATE players SET excluded = true WHERE id = NEW.id;
    ELSIF NEW.excluded_until IS NOT NULL THEN
        UPDATE players SET excluded_until = NULL WHERE id = NEW.id;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER keep_or_drop_exclusion AFTER UPDATE OF excluded ON players
FOR EACH ROW WHEN (OLD.excluded AND NOT NEW.excluded) EXECUTE FUNCTION keep_or_drop_exclusion();

-- A rejoin takes the hash of the studio's id from the deleted account, and then
-- creates a new account with it. So this runs at the commit, when both exist.
-- +goose StatementBegin
CREATE FUNCTION pass_exclusion_on() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players SET excluded = true, excluded_until = OLD.excluded_until WHERE external_hash = OLD.external_hash;
    UPDATE players SET excluded = false WHERE id = OLD.id;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER pass_exclusion_on AFTER UPDATE OF external_hash ON players DEFERRABLE INITIALLY DEFERRED
FOR EACH ROW WHEN (OLD.excluded AND OLD.external_hash IS NOT NULL AND NEW.external_hash IS NULL) EXECUTE FUNCTION pass_exclusion_on();
