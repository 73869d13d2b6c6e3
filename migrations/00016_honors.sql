-- Counts each pilot's wins and podiums.
-- +goose Up

-- These count the races that have a sheet in race_log. So a race that the first release
-- rated, before the upgrade or during it, is added when a node takes it over.
-- They are columns of players because a race rewrites that row anyway.
ALTER TABLE players ADD wins integer NOT NULL DEFAULT 0, ADD podiums integer NOT NULL DEFAULT 0;

-- A trigger, so that a deletion by a node of the first release clears them too.
-- +goose StatementBegin
CREATE FUNCTION erase_honors() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    UPDATE players SET wins = DEFAULT, podiums = DEFAULT WHERE id = NEW.id;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER erase_honors AFTER UPDATE OF deleted ON players
FOR EACH ROW WHEN (NEW.deleted AND (NEW.wins <> 0 OR NEW.podiums <> 0)) EXECUTE FUNCTION erase_honors();
