-- The feed: one ordered log of what has happened in the league.
-- +goose Up

-- Every writer locks players first. Taking that table before the others keeps this from deadlocking with one.
LOCK TABLE players IN EXCLUSIVE MODE;

-- domain.FeedItem. A transaction adds its rows last, as it commits: readers must
-- wait for every transaction that has drawn an id, and so they wait only that long.
CREATE TABLE feed (
    id           bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    -- Only a node that has a clock of its own sets pitboard.now.
    at           timestamptz NOT NULL DEFAULT coalesce(nullif(current_setting('pitboard.now', true), '')::timestamptz, clock_timestamp()),
    -- Null in a row about a race, which names its pilots only through the race.
    -- A deletion therefore rewrites no such row, and leaves no trace of whose race it was.
    player       bigint,
    -- A restored database draws ids a second time. This tells the two rows apart.
    stamp        integer NOT NULL DEFAULT floor(random() * 2147483647),
    entry        integer NOT NULL DEFAULT 0,
    first_change integer NOT NULL DEFAULT 0,
    last_change  integer NOT NULL DEFAULT 0,
    season       integer NOT NULL DEFAULT 0,
    -- Empty in a blank row, which stays only so that its cursor does.
    kind         text NOT NULL DEFAULT '',
    subject      text NOT NULL DEFAULT ''
-- Old rows are deleted all the time, and cutting the file short would lock writers out.
) WITH (vacuum_truncate = false);

CREATE INDEX feed_by_player ON feed (player) WHERE player IS NOT NULL;
CREATE INDEX highlights ON feed (id) WHERE kind IN ('PROMOTION', 'TRACK_RECORD', 'SEASON_ENDED', 'TOURNAMENT_ENDED');

-- The first row is always blank. It stands for all that came before it.
INSERT INTO feed (at) VALUES ('epoch');

-- The first season whose end is not in the feed. The first node to start adds the row.
CREATE TABLE feed_season (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    season    integer NOT NULL
);

-- Triggers tell of accounts, whichever use case or release changes one.
-- +goose StatementBegin
CREATE FUNCTION feed_account() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' OR NEW.deleted THEN
        UPDATE feed SET kind = DEFAULT, player = DEFAULT, subject = DEFAULT, first_change = DEFAULT, last_change = DEFAULT
        WHERE player = OLD.id;
        INSERT INTO feed (kind, player) VALUES ('PLAYER_DELETED', OLD.id);
    ELSE
        INSERT INTO feed (kind, player) VALUES ('PLAYER_CHANGED', NEW.id);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

-- A stand-in is created as deleted, and so is never told of.
CREATE CONSTRAINT TRIGGER feed_created_account AFTER INSERT ON players INITIALLY DEFERRED
FOR EACH ROW WHEN (NOT NEW.deleted) EXECUTE FUNCTION feed_account();

CREATE CONSTRAINT TRIGGER feed_changed_account
AFTER UPDATE OF pseudonym, country, club, hidden, excluded, deleted, guest_seen_at ON players INITIALLY DEFERRED
FOR EACH ROW WHEN (
    NOT OLD.deleted
    AND (NEW.pseudonym, NEW.country, NEW.club, NEW.hidden, NEW.excluded, NEW.deleted, NEW.guest_seen_at IS NULL)
     <> (OLD.pseudonym, OLD.country, OLD.club, OLD.hidden, OLD.excluded, OLD.deleted, OLD.guest_seen_at IS NULL)
) EXECUTE FUNCTION feed_account();

CREATE CONSTRAINT TRIGGER feed_cleared_guest AFTER DELETE ON players INITIALLY DEFERRED
FOR EACH ROW WHEN (NOT OLD.deleted) EXECUTE FUNCTION feed_account();

-- Nodes of the first release know nothing of the feed, so the triggers below tell of
-- their results. Those nodes store a batch in the order of its ids, and only its
-- rating changes in the order of rating. So a result is told of with its first change.

-- +goose StatementBegin
CREATE FUNCTION feed_rated_race() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.race IS DISTINCT FROM current_setting('pitboard.fed_race', true) THEN
        PERFORM set_config('pitboard.fed_race', NEW.race, true);
        INSERT INTO feed (kind, subject) VALUES ('RACE_FINISHED', NEW.race);
    END IF;
    IF NEW.level_after > NEW.level_before THEN
        INSERT INTO feed (kind, subject, entry)
        SELECT 'PROMOTION', races.id, e.number - 1
        FROM races, jsonb_array_elements(races.race -> 'entries') WITH ORDINALITY AS e (entry, number)
        WHERE races.id = NEW.race COLLATE "C" AND (e.entry ->> 'player')::bigint = NEW.player;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER feed_rated_race AFTER INSERT ON racing_changes INITIALLY DEFERRED
FOR EACH ROW WHEN (current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION feed_rated_race();

-- +goose StatementBegin
CREATE FUNCTION feed_unrated_race() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO feed (kind, subject) SELECT 'RACE_FINISHED', id FROM races WHERE id = NEW.race AND NOT race @? '$.entries[*].change';
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER feed_unrated_race AFTER INSERT ON race_log INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.sheet IS NULL AND current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION feed_unrated_race();

-- A change does not name its round, which is found by the size of the move. A round's
-- changes are the overall rating's and then the marques', up to the next overall one.
-- +goose StatementBegin
CREATE FUNCTION feed_rated_round() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF NEW.level_after > NEW.level_before AND NOT NEW.private THEN
        INSERT INTO feed (kind, player, first_change, last_change) VALUES ('PROMOTION', NEW.player, NEW.sequence, NEW.sequence);
    END IF;
    INSERT INTO feed (kind, player, subject, first_change, last_change)
    SELECT 'ROUND_CLOSED', NEW.player, r.id, NEW.sequence, coalesce(
        (SELECT min(c.sequence) - 1 FROM quiz_changes AS c WHERE c.player = NEW.player AND c.marque = '' AND c.sequence > NEW.sequence),
        (SELECT p.sequence FROM players AS p WHERE p.id = NEW.player)
    )
    FROM rounds AS r
    WHERE r.player = NEW.player AND r.rating_delta = NEW.after - NEW.before AND r.xmin = pg_current_xact_id()::xid
      AND NOT EXISTS (SELECT FROM feed AS told WHERE told.player = NEW.player AND told.subject = r.id)
    LIMIT 1;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER feed_rated_round AFTER INSERT ON quiz_changes INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.marque = '' AND NEW.after <> NEW.before AND current_setting('pitboard.logs_races', true) IS NULL)
EXECUTE FUNCTION feed_rated_round();

-- +goose StatementBegin
CREATE FUNCTION feed_unrated_round() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'INSERT' OR OLD.active_at IS NOT NULL THEN
        INSERT INTO feed (kind, player, subject) VALUES ('ROUND_CLOSED', NEW.player, NEW.id);
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE CONSTRAINT TRIGGER feed_unrated_round AFTER INSERT OR UPDATE ON rounds INITIALLY DEFERRED
FOR EACH ROW WHEN (NEW.active_at IS NULL AND NEW.rating_delta = 0 AND current_setting('pitboard.logs_races', true) IS NULL)
EXECUTE FUNCTION feed_unrated_round();
