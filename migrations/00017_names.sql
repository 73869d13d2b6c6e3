-- Look-alike pseudonyms, moderated profiles, and the index for searches. None of
-- it is a column of players, so a race reads and writes no more than before.
-- Triggers keep it true, and erase it, whichever release a writer runs.
-- +goose Up

-- domain.Moderation.
CREATE TABLE moderated_profiles (
    player bigint PRIMARY KEY,
    locked boolean NOT NULL,
    barred text[] NOT NULL
);

-- domain.Looks of each pseudonym.
CREATE TABLE pseudonym_looks (
    look   bigint NOT NULL,
    -- Zero for a look that was free when it was taken, so that two transactions
    -- cannot both take it. Otherwise the player's id, which conflicts with no twin.
    twin   bigint NOT NULL,
    player bigint NOT NULL,
    PRIMARY KEY (look, twin)
);

CREATE INDEX pseudonym_looks_by_player ON pseudonym_looks (player);

-- Players whose pseudonym the first release stored, and whose looks a job has yet to work out.
CREATE TABLE unread_pseudonyms (player bigint PRIMARY KEY) WITH (vacuum_truncate = false);

-- search.Parts of each pseudonym. The names that hold a text are a few ranges
-- of the key, best match first, so a search reads no more rows in a larger league.
CREATE TABLE name_parts (
    player     bigint NOT NULL,
    -- domain.Visibility, so that a search never has to pass over those whom it may not show.
    visibility smallint NOT NULL,
    shortest   smallint NOT NULL,
    key        text COLLATE "C" NOT NULL,
    PRIMARY KEY (visibility, key, player)
);

CREATE INDEX name_parts_by_player ON name_parts (player);

-- Each spelling of a club, with the number of its public players who are in name_parts.
CREATE TABLE clubs (
    name    text COLLATE "C" PRIMARY KEY,
    members integer NOT NULL
);

CREATE TABLE club_parts (
    shortest smallint NOT NULL,
    key      text COLLATE "C" NOT NULL,
    club     text COLLATE "C" NOT NULL REFERENCES clubs ON DELETE CASCADE,
    PRIMARY KEY (key, club)
);

CREATE INDEX club_parts_by_club ON club_parts (club);

-- A player who is not deleted is either here or in name_parts. A job moves them there.
CREATE TABLE unindexed_players (player bigint PRIMARY KEY) WITH (vacuum_truncate = false);

-- Nodes after the first release store looks themselves, and set pitboard.stores_looks.
-- +goose StatementBegin
CREATE FUNCTION queue_names() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO unindexed_players SELECT id FROM added WHERE NOT deleted;
    IF current_setting('pitboard.stores_looks', true) IS NULL THEN
        INSERT INTO unread_pseudonyms SELECT id FROM added WHERE NOT deleted;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER queue_names AFTER INSERT ON players REFERENCING NEW TABLE AS added
FOR EACH STATEMENT EXECUTE FUNCTION queue_names();

-- Each queue's row is deleted first. That waits for a job which is working on the
-- player, so the statement after it also deletes what that job wrote.
-- +goose StatementBegin
CREATE FUNCTION requeue_name() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    gone       boolean := TG_OP = 'DELETE' OR NEW.deleted;
    was_public boolean;
BEGIN
    DELETE FROM unindexed_players WHERE player = OLD.id;
    WITH parts AS (DELETE FROM name_parts WHERE player = OLD.id RETURNING visibility)
    SELECT bool_or(visibility = 1) INTO was_public FROM parts;
    IF was_public THEN
        UPDATE clubs SET members = members - 1 WHERE name = OLD.club;
        DELETE FROM clubs WHERE name = OLD.club AND members = 0;
    END IF;

    IF gone THEN
        DELETE FROM moderated_profiles WHERE player = OLD.id;
    ELSE
        INSERT INTO unindexed_players VALUES (OLD.id) ON CONFLICT DO NOTHING;
    END IF;

    IF gone OR NEW.pseudonym <> OLD.pseudonym AND current_setting('pitboard.stores_looks', true) IS NULL THEN
        DELETE FROM unread_pseudonyms WHERE player = OLD.id;
        DELETE FROM pseudonym_looks WHERE player = OLD.id;
        INSERT INTO unread_pseudonyms SELECT OLD.id WHERE NOT gone ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER requeue_name AFTER UPDATE OF pseudonym, club, hidden, excluded, deleted, guest_seen_at ON players FOR EACH ROW
WHEN ((OLD.pseudonym, OLD.club, OLD.hidden, OLD.excluded, OLD.deleted, OLD.guest_seen_at IS NULL)
   <> (NEW.pseudonym, NEW.club, NEW.hidden, NEW.excluded, NEW.deleted, NEW.guest_seen_at IS NULL))
EXECUTE FUNCTION requeue_name();

CREATE TRIGGER drop_name AFTER DELETE ON players FOR EACH ROW EXECUTE FUNCTION requeue_name();
