-- Queues deleted players to be forgotten, and marks corrections where they show.
-- +goose Up

-- Every writer locks players first. Taking that table before the others keeps this from deadlocking with one.
LOCK TABLE players IN EXCLUSIVE MODE;

-- A trigger, so that deletions by a node of the first release are queued too.
-- +goose StatementBegin
CREATE FUNCTION queue_to_forget() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO unforgotten VALUES (NEW.id) ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER queue_to_forget AFTER UPDATE OF deleted ON players
FOR EACH ROW WHEN (NEW.deleted AND NOT OLD.deleted) EXECUTE FUNCTION queue_to_forget();

INSERT INTO unforgotten SELECT id FROM players WHERE deleted AND id > 0 ON CONFLICT DO NOTHING;

ALTER TABLE rating_changes ADD correction boolean NOT NULL DEFAULT false;

-- The correction that voided the question, or zero.
ALTER TABLE questions ADD voided_by bigint NOT NULL DEFAULT 0;

-- A correction may rewrite every license at once. With room on each page for a
-- second copy of its rows, that touches no index and takes a third of the time.
ALTER TABLE players SET (fillfactor = 50);
