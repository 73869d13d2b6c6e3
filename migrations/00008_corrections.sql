-- The log of races from which ratings can be recounted, and corrections.
-- +goose Up

-- A transaction takes one value while it holds its players' locks, and gives its
-- races the places that follow. Places below the first value are for the races
-- that were finished before this migration.
CREATE SEQUENCE race_places START 1099511627776 INCREMENT 65536;

-- Finished races, in an order in which they can be rated again.
CREATE TABLE race_log (
    place    bigint PRIMARY KEY,
    race     text COLLATE "C" NOT NULL UNIQUE,
    -- A race that the first release wrote lacks these two until a node takes it
    -- over. It gets its rule set when it is put in order, and then its sheet.
    rule_set integer,
    -- recount.Sheet, packed, with the corrections in force applied.
    sheet    bytea
);

CREATE INDEX race_log_without_sheet ON race_log (place) WHERE sheet IS NULL;

-- The races that each player has entered, open and cancelled ones included.
CREATE TABLE race_entries (
    player bigint NOT NULL,
    race   text COLLATE "C" NOT NULL,
    PRIMARY KEY (player, race)
);

-- Deleted players whose id is still in races. Forgetting one puts a stand-in there.
CREATE TABLE unforgotten (player bigint PRIMARY KEY);

-- domain.Revision: what the corrections in force make of the race.
ALTER TABLE races ADD revision jsonb;

-- Nodes of the first release know nothing of the three tables above, so these
-- triggers write them instead. Later nodes set pitboard.logs_races.
-- +goose StatementBegin
CREATE FUNCTION log_races() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    start bigint := nullif(current_setting('pitboard.next_place', true), '');
    added bigint;
BEGIN
    start := coalesce(start, nextval('race_places'));
    INSERT INTO race_log (place, race)
    SELECT start + row_number() OVER (), id FROM written WHERE race ->> 'status' = 'FINISHED';
    GET DIAGNOSTICS added = ROW_COUNT;
    PERFORM set_config('pitboard.next_place', (start + added)::text, true);

    INSERT INTO race_entries
    SELECT (entry ->> 'player')::bigint, id FROM written, jsonb_array_elements(race -> 'entries') AS entry
    WHERE TG_OP = 'INSERT' AND (entry ->> 'player')::bigint > 0;

    INSERT INTO unforgotten
    SELECT p.id FROM written, jsonb_array_elements(race -> 'entries') AS entry, players AS p
    WHERE p.id = (entry ->> 'player')::bigint AND p.id > 0 AND p.deleted
    ON CONFLICT DO NOTHING;
    RETURN NULL;
END
$$;
-- +goose StatementEnd

CREATE TRIGGER log_created_races AFTER INSERT ON races REFERENCING NEW TABLE AS written
FOR EACH STATEMENT WHEN (current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION log_races();

CREATE TRIGGER log_updated_races AFTER UPDATE ON races REFERENCING NEW TABLE AS written
FOR EACH STATEMENT WHEN (current_setting('pitboard.logs_races', true) IS NULL) EXECUTE FUNCTION log_races();

-- A checkpoint is the league as the races up to a place left it. It has rows for
-- the pilots and creatures that have raced since the checkpoint before.
CREATE TABLE checkpoints (
    place   bigint PRIMARY KEY,
    -- The mount advantage, as racing.Tally by season.
    tallies jsonb NOT NULL
);

CREATE TABLE checkpoint_licenses (
    player  bigint NOT NULL,
    place   bigint NOT NULL,
    -- racing.License, packed.
    license bytea NOT NULL,
    PRIMARY KEY (player, place)
);

CREATE INDEX checkpoint_licenses_by_place ON checkpoint_licenses (place);

CREATE TABLE checkpoint_creatures (
    creature text COLLATE "C" NOT NULL,
    place    bigint NOT NULL,
    career   jsonb NOT NULL,
    record   jsonb NOT NULL,
    PRIMARY KEY (creature, place)
);

CREATE INDEX checkpoint_creatures_by_place ON checkpoint_creatures (place);

-- The first checkpoint is the league as it stands. No race can commit meanwhile, since races is locked.
INSERT INTO checkpoints
SELECT 1099511627775, coalesce(jsonb_object_agg(season, jsonb_build_object('Duels', duels, 'Wins', wins)), '{}')
FROM (SELECT season, sum(duels) AS duels, sum(wins) AS wins FROM mount_advantage GROUP BY season) AS tallies;

INSERT INTO checkpoint_licenses
SELECT id, 1099511627775,
       float8send(rating) || float8send(deviation) || float8send(volatility) || float8send(high_water)
       || int8send((extract(epoch FROM last_race_at) * 1000000)::bigint) || int4send(races)
       || set_byte(set_byte(set_byte('\x000000', 0, grade), 1, top_grade), 2, promoted_to) || form
FROM players WHERE races > 0;

INSERT INTO checkpoint_creatures SELECT id, 1099511627775, career, record FROM creatures WHERE record <> '{}';

-- Whether the races before the first checkpoint lead to it when they are recounted.
CREATE TABLE early_history (
    singleton boolean PRIMARY KEY DEFAULT true CHECK (singleton),
    judged    boolean NOT NULL,
    -- Empty if they do.
    mismatch  text NOT NULL DEFAULT ''
);

INSERT INTO early_history (judged) SELECT NOT EXISTS (SELECT FROM races);

CREATE TABLE corrections (
    number       bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY,
    id           text COLLATE "C" NOT NULL UNIQUE,
    kind         text NOT NULL,
    preview      boolean NOT NULL,
    reason       text NOT NULL,
    -- Of the request without its player, to tell a repeat from a contradiction.
    -- It is emptied together with the reason when the player of a strike is deleted.
    digest       bytea NOT NULL,
    requested_at timestamptz NOT NULL,
    -- Whom a strike concerns. Null once they are deleted.
    player       bigint,
    -- The results of an amendment.
    results      jsonb,
    -- The question that is voided, and how it stood before.
    question     text COLLATE "C" NOT NULL,
    question_was jsonb,
    reverts      bigint,

    status       text NOT NULL,
    progress     float8 NOT NULL DEFAULT 0,
    -- When a worker was last sent for it, or last reported progress.
    heard_at     timestamptz NOT NULL DEFAULT now(),
    attempts     integer NOT NULL DEFAULT 0,
    failure      text NOT NULL DEFAULT '',
    move_count   integer NOT NULL DEFAULT 0
);

CREATE INDEX unfinished_corrections ON corrections (number) WHERE status IN ('WAITING', 'RUNNING');
CREATE INDEX corrections_by_player ON corrections (player) WHERE player IS NOT NULL;
CREATE UNIQUE INDEX one_revert ON corrections (reverts) WHERE reverts IS NOT NULL AND NOT preview AND status <> 'FAILED';

CREATE TABLE correction_races (
    correction   bigint NOT NULL,
    race         text COLLATE "C" NOT NULL,
    -- For a strike, the index of the player's entry.
    entry        integer NOT NULL,
    -- The race was paid, and the correction changes its placings.
    needs_payout boolean NOT NULL DEFAULT false,
    PRIMARY KEY (correction, race)
);

CREATE INDEX correction_races_by_race ON correction_races (race);

CREATE TABLE correction_moves (
    correction bigint NOT NULL,
    -- From 1, the largest move first.
    line       integer NOT NULL,
    -- Null once the player is deleted.
    player     bigint,
    before     float8 NOT NULL,
    after      float8 NOT NULL,
    PRIMARY KEY (correction, line)
);

CREATE INDEX correction_moves_by_player ON correction_moves (player) WHERE player IS NOT NULL;

-- The second signed chain of each creature.
CREATE TABLE record_corrections (
    creature  text COLLATE "C" NOT NULL,
    sequence  integer NOT NULL,
    -- The sequence of the entry that it corrects.
    entry     integer NOT NULL,
    payload   text NOT NULL,
    signature bytea NOT NULL,
    key_id    text NOT NULL,
    PRIMARY KEY (creature, sequence)
);

-- The first release did not store the difficulty that an answer met. The first
-- recount of such an answer assumes the question's difficulty on that day, and
-- every later one assumes the same, so that a revert restores the ratings.
CREATE TABLE assumed_difficulties (
    question   text COLLATE "C" PRIMARY KEY,
    difficulty float8 NOT NULL
);
